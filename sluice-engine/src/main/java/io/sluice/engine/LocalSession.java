package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.engine.activity.LoggedQuery;
import io.sluice.engine.settings.Settings;
import io.sluice.plan.Expr;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.SessionStatus;
import io.sluice.sql.Sql;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A session on a database in this JVM. It gives each statement a scope, and cleans up at its end.
final class LocalSession implements Session {
  private static final Result NOT_RUN = FinishedResult.of("", 0);

  private final Database database;
  private final Client client;
  private final SessionState state;
  private final PlanCache plans;
  private final Set<StatementScope> active = ConcurrentHashMap.newKeySet();
  private final ReentrantLock lock = new ReentrantLock();
  private final Instant start = Instant.now();
  private volatile @Nullable LoggedQuery latest;
  private volatile boolean isClosed;

  LocalSession(Database database, int id, Client client) {
    this.client = client;
    this.database = database;
    state = new SessionState(database, id, client);
    plans = new PlanCache(database);
  }

  @Override
  public int id() {
    return state.id();
  }

  @Override
  public Result execute(String sql, List<Expr.Literal> parameters, Cancellation cancellation) {
    StatementScope scope = begin(cancellation);
    database.log().begin(scope.logged(), id(), state.user(), sql, parameters);
    latest = scope.logged();
    List<Result.Warning> warnings = new ArrayList<>();
    StatementFiles files = new StatementFiles(database.cluster(), client, state, scope, warnings);
    try (files) {
      Result plain =
          scope.run(
              () -> {
                getReady(scope);
                // After a conflict, the statement runs again.
                warnings.clear();
                files.beginAttempt();
                Catalog catalog = new SessionCatalog(database, state, scope, warnings);
                Result reused = plans.run(sql, parameters, scope, catalog);
                if (reused != null) {
                  return reused;
                }
                Statement statement =
                    Sql.bind(sql, parameters, catalog, files, scope.functions(), scope.ids());
                Status before = state.status();
                Result result = new StatementRunner(database, state, scope).run(statement);
                for (String message : warningsOf(statement, before)) {
                  warnings.add(new Result.Warning(Result.Level.WARNING, message));
                }
                return result;
              });
      if (!plain.hasRows()) {
        files.reportRejects();
      }
      Settings.MessageLevel least = scope.settings().get(Settings.CLIENT_MIN_MESSAGES);
      if (!warnings.isEmpty()) {
        warnings.removeIf(
            each -> Settings.MessageLevel.valueOf(each.level().name()).compareTo(least) < 0);
      }
      return WarnedResult.of(plain, warnings);
    } catch (SluiceException failure) {
      throw state.user().censor(files.explain(failure));
    }
  }

  @Override
  public Optional<Result> insertAll(String sql, ParameterRows rows, Cancellation cancellation) {
    StatementScope scope = begin(cancellation);
    scope.spareTransaction(ParameterRows::isFaultOfRow);
    try (StatementFiles files =
        new StatementFiles(database.cluster(), client, state, scope, new ArrayList<>())) {
      Result result =
          scope.run(
              () -> {
                getReady(scope);
                Catalog catalog = new SessionCatalog(database, state, scope, new ArrayList<>());
                Statement.Run insert =
                    Sql.bindBatch(
                            sql,
                            rows.types(),
                            rows.first(),
                            rows.count(),
                            catalog,
                            files,
                            scope.functions(),
                            scope.ids())
                        .orElse(null);
                if (insert == null) {
                  return NOT_RUN;
                }
                database.log().begin(scope.logged(), id(), state.user(), sql, List.of());
                latest = scope.logged();
                rows.supplyTo(scope);
                return new PlanRunner(database, scope).runInOrder(insert);
              });
      return Optional.of(result).filter(given -> given != NOT_RUN);
    } catch (SluiceException failure) {
      throw state.user().censor(failure);
    }
  }

  @Override
  public double progress() {
    LoggedQuery query = latest;
    return query == null ? 0 : query.progress();
  }

  @Override
  public Description describe(String sql, List<SqlType> declared) {
    StatementScope scope = begin(new Cancellation());
    return scope.run(
        () -> {
          database.catchUp(scope.transaction());
          state.user().requireExists();
          Sql.Outline outline =
              Sql.outline(
                  sql,
                  declared,
                  new SessionCatalog(database, state, scope, new ArrayList<>()),
                  new StatementFiles(database.cluster(), client, state, scope, new ArrayList<>()),
                  scope.functions(),
                  scope.ids());
          return new Description(
              outline.parameterTypes(),
              outline
                  .statement()
                  .map(new StatementRunner(database, state, scope)::fields)
                  .orElse(null));
        });
  }

  @Override
  public void beginImplicitly() {
    state.beginImplicitly(StatementScope.nowMicros());
  }

  @Override
  public void endImplicitly(Cancellation cancellation) {
    if (state.isInImplicitBlock()) {
      StatementScope scope = begin(cancellation);
      try {
        scope
            .run(
                () ->
                    new StatementRunner(database, state, scope).run(new Statement.End(true, false)))
            .close();
      } catch (SluiceException failure) {
        throw state.user().censor(failure);
      }
    }
  }

  @Override
  public void abort() {
    state.abort();
  }

  @Override
  public String setting(String name) {
    Settings settings = state.standing().settings();
    return settings.show(settings.named(new Statement.Name(name, -1)));
  }

  @Override
  public long endedTransactions() {
    return state.endedTransactions();
  }

  @Override
  public Status status() {
    return state.status();
  }

  @Override
  public boolean isInTransaction() {
    return state.isInBlock();
  }

  @Override
  public ZoneId zone() {
    return state.standing().settings().get(Settings.TIME_ZONE).zone();
  }

  @Override
  public boolean isClosed() {
    return isClosed;
  }

  /// Holds the lock throughout, so that a second caller returns only when all is freed.
  @Override
  public void close() {
    lock.lock();
    try {
      if (!isClosed) {
        isClosed = true;
        active.forEach(StatementScope::close);
        var _ = state.end(new Statement.End(false, false), 0, () -> {});
        dropTemporaryRelations();
      }
    } finally {
      database.forget(this);
      lock.unlock();
    }
  }

  long userId() {
    return state.user().id();
  }

  Stream<LoggedQuery> running() {
    return active.stream().map(StatementScope::logged).filter(query -> query.origin() != null);
  }

  SessionStatus.State activity() {
    if (!active.isEmpty()) {
      return SessionStatus.State.ACTIVE;
    }
    if (state.status() == Status.ABORTED) {
      return SessionStatus.State.ABORTED;
    }
    return state.isInBlock() ? SessionStatus.State.IN_TRANSACTION : SessionStatus.State.IDLE;
  }

  SessionStatus describeItself(boolean withDetails) {
    LoggedQuery query = running().findAny().orElse(latest);
    SessionStatus.State activity = activity();
    TransactionBlock block = state.standing().block();
    Instant queryStart = query == null ? null : query.start();
    Instant ownTransactionStart = activity == SessionStatus.State.ACTIVE ? queryStart : null;
    Client.Remote remote = client.remote();
    return new SessionStatus(
        id(),
        userId(),
        state.user().name(),
        setting("application_name"),
        !withDetails
            ? null
            : new SessionStatus.Details(
                activity,
                remote == null ? null : remote.address(),
                start,
                block == null
                    ? ownTransactionStart
                    : Instant.EPOCH.plus(block.startMicros, ChronoUnit.MICROS),
                queryStart,
                query == null ? "" : query.redactedText()));
  }

  void cancel(Predicate<LoggedQuery> which) {
    active.stream()
        .filter(scope -> which.test(scope.logged()))
        .forEach(scope -> scope.cancellation().cancel());
  }

  /// It cannot wait, since one of the session's own statements may be the caller.
  void terminate() {
    Client.Remote remote = client.remote();
    if (remote != null) {
      remote.hangUp().run();
    }
    active.forEach(scope -> scope.cancellation().terminate());
    if (remote == null) {
      Thread.ofPlatform().name("sluice-terminate").daemon().start(this::close);
    }
  }

  PlanCache plans() {
    return plans;
  }

  private void getReady(StatementScope scope) {
    if (state.isInBlock() && !scope.isInAbortedBlock()) {
      database.compaction().runWithin(scope.transaction(), scope.settings(), scope.cancellation());
    }
    database.catchUp(scope.transaction());
    state.user().requireExists();
  }

  private void forget(StatementScope scope) {
    database.log().end(scope.logged());
    active.remove(scope);
  }

  /// For a statement that has been planned, and that began in that status.
  private static List<String> warningsOf(Statement statement, Status status) {
    boolean isIdle = status == Status.IDLE;
    return switch (statement) {
      case Statement.Run run ->
          run.hints().unused().stream().map(hint -> "unused hint " + hint).toList();
      case Statement.Explain explain -> warningsOf(explain.statement(), status);
      case Statement.Begin _ when !isIdle -> List.of("there is already a transaction in progress");
      case Statement.End _ when isIdle -> List.of("there is no transaction in progress");
      case Statement.Configure set when isIdle && set.isLocal() ->
          List.of("SET LOCAL and SET TRANSACTION can only be used in transaction blocks");
      default -> List.of();
    };
  }

  private void dropTemporaryRelations() {
    SessionState.Standing fresh = new SessionState.Standing(Settings.DEFAULTS, null);
    StatementScope scope = new StatementScope(database, fresh, new Cancellation(), _ -> {});
    scope
        .run(() -> new StatementRunner(database, state, scope).run(new Statement.Discard(false)))
        .close();
  }

  private StatementScope begin(Cancellation cancellation) {
    lock.lock();
    try {
      if (isClosed) {
        throw new SluiceException(SqlState.CONNECTION_DOES_NOT_EXIST, "the connection is closed");
      }
      SessionState.Standing standing = state.standing();
      if (standing.block() == null) {
        state.user().hideKeys(false);
      }
      StatementScope scope = new StatementScope(database, standing, cancellation, this::forget);
      active.add(scope);
      return scope;
    } finally {
      lock.unlock();
    }
  }
}
