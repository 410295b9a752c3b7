package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.activity.LoggedQuery;
import io.sluice.engine.activity.TableSpread;
import io.sluice.engine.catalog.Snapshot;
import io.sluice.engine.catalog.Transaction;
import io.sluice.engine.node.Roster;
import io.sluice.engine.node.Transport;
import io.sluice.engine.user.SessionUser;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Activity;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.NodeShare;
import io.sluice.plan.catalog.NodeStatus;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.QueryStatus;
import io.sluice.plan.catalog.Rights;
import io.sluice.plan.catalog.SessionStatus;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.explain.Explanation;
import io.sluice.plan.hint.Hints;
import io.sluice.storage.TableManifest;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Shows one user what a database is doing. Only a superuser sees or stops what others run.
/// Thread-safe.
public final class Monitor implements Activity {
  /// Totals, which tell nothing of any one user.
  public record Load(
      Map<QueryStatus.State, Long> statements,
      Map<SessionStatus.State, Long> sessions,
      long usedBytes,
      long limitBytes) {}

  private final Database database;
  private final SessionUser user;

  Monitor(Database database, SessionUser user) {
    this.database = database;
    this.user = user;
  }

  public String userName() {
    return user.name();
  }

  @Override
  public List<NodeStatus> nodes() {
    return database.cluster().members().statuses();
  }

  @Override
  public List<QueryStatus> queries() {
    return logged().values().stream().map(this::status).toList();
  }

  public Optional<QueryStatus> query(long id) {
    return find(id).map(this::status);
  }

  @Override
  public List<SessionStatus> sessions() {
    return database.sessions().stream()
        .sorted(Comparator.comparingInt(LocalSession::id))
        .map(session -> session.describeItself(maySee(session.userId())))
        .toList();
  }

  public Load load() {
    return new Load(
        running().collect(Collectors.groupingBy(LoggedQuery::state, Collectors.counting())),
        database.sessions().stream()
            .collect(Collectors.groupingBy(LocalSession::activity, Collectors.counting())),
        database.memory().usedBytes(),
        database.memory().limitBytes());
  }

  @Override
  public boolean cancel(int pid) {
    return signal(pid, "cancel query", session -> session.cancel(_ -> true));
  }

  /// Stops that statement if it still runs, and no later one of its session.
  public void cancelQuery(long id) {
    find(id)
        .ifPresent(
            query ->
                signal(
                    originOf(query).pid(),
                    "cancel query",
                    session -> session.cancel(query::equals)));
  }

  @Override
  public boolean terminate(int pid) {
    return signal(pid, "terminate process", LocalSession::terminate);
  }

  public boolean hasPlan(long id) {
    return keptPlan(id).isPresent();
  }

  /// The plan that the statement had. It has measurements only after `EXPLAIN ANALYZE`, and
  /// otherwise the estimates of today, if its tables are still there to be read.
  public Optional<Explanation> plan(long id) {
    return keptPlan(id)
        .map(plan -> plan.estimates() != null ? plan : read(snapshot -> estimated(plan, snapshot)));
  }

  /// The lasting tables that the user may read.
  public List<TableSpread> tables() {
    if (!database.isReady()) {
      throw new SluiceException(SqlState.CONNECTION_FAILURE, "no data node is up");
    }
    Roster roster = database.cluster().roster();
    return read(
        snapshot -> {
          Rights rights = snapshot.access().rightsOf(user.id());
          return snapshot.relations().values().stream()
              .filter(TableDefinition.class::isInstance)
              .map(TableDefinition.class::cast)
              .filter(
                  table -> !table.isTemporary() && rights.has(Privilege.SELECT, table.fullName()))
              .map(table -> spread(snapshot.manifest(table), roster))
              .toList();
        });
  }

  private static TableSpread spread(TableManifest manifest, Roster roster) {
    boolean isReplicated = manifest.definition().distribution() instanceof Distribution.Replication;
    Map<String, NodeShare> shares = new LinkedHashMap<>();
    for (int node = 0; node < roster.nodeCount(); node++) {
      TableManifest.Share share = roster.share(manifest, node);
      // A cluster's only member stands twice in the roster.
      shares.merge(
          Transport.nameOf(roster.members().get(node)),
          new NodeShare(share.liveRows(), share.bytes()),
          (first, second) ->
              isReplicated
                  ? first
                  : new NodeShare(
                      first.rowCount() + second.rowCount(), first.bytes() + second.bytes()));
    }
    return new TableSpread(manifest.definition(), shares);
  }

  private Explanation estimated(Explanation plan, Snapshot snapshot) {
    Rights rights = snapshot.access().rightsOf(user.id());
    for (Plan node : Plans.preorder(plan.placed().plan())) {
      if (node instanceof Plan.Scan(TableDefinition table, _, _, _)
          && !(table.equals(snapshot.relations().get(table.fullName()))
              && rights.has(Privilege.SELECT, table.fullName()))) {
        return plan;
      }
    }
    return new Explanation(
        plan.placed(),
        plan.members(),
        Explainer.estimates(plan.placed(), snapshot, new Hints()),
        null);
  }

  private <T> T read(Function<Snapshot, T> reader) {
    Transaction transaction = database.catalog().begin();
    try (Snapshot snapshot = transaction.snapshot()) {
      return reader.apply(snapshot);
    } finally {
      transaction.rollBack();
    }
  }

  private boolean signal(int pid, String verb, Consumer<LocalSession> action) {
    LocalSession session = database.session(pid);
    if (session == null) {
      return false;
    }
    if (!maySee(session.userId())) {
      throw Rights.denied("permission denied to " + verb)
          .detail("Only a superuser or the session's own role may do so.");
    }
    action.accept(session);
    return true;
  }

  private Optional<Explanation> keptPlan(long id) {
    return find(id).filter(query -> maySee(originOf(query).userId())).flatMap(LoggedQuery::plan);
  }

  private QueryStatus status(LoggedQuery query) {
    LoggedQuery.Origin origin = originOf(query);
    return new QueryStatus(
        origin.id(),
        origin.pid(),
        origin.user(),
        query.state(),
        query.start(),
        Duration.ofNanos(query.nanos()),
        maySee(origin.userId()) ? query.details() : null);
  }

  private Optional<LoggedQuery> find(long id) {
    return Optional.ofNullable(logged().get(id));
  }

  /// A statement enters the log before it leaves its session, so this order misses none.
  private SortedMap<Long, LoggedQuery> logged() {
    SortedMap<Long, LoggedQuery> all = new TreeMap<>();
    running().forEach(query -> all.put(originOf(query).id(), query));
    database.log().ended().forEach(query -> all.put(originOf(query).id(), query));
    return all;
  }

  private Stream<LoggedQuery> running() {
    return database.sessions().stream().flatMap(LocalSession::running);
  }

  private boolean maySee(long ownerId) {
    return ownerId == user.id() || user.isSuperuser();
  }

  private static LoggedQuery.Origin originOf(LoggedQuery query) {
    return requireNonNull(query.origin());
  }
}
