package io.sluice.engine;

import io.sluice.engine.node.Roster;
import io.sluice.engine.node.Transport;
import io.sluice.engine.settings.Settings;
import io.sluice.engine.user.Verifier;
import io.sluice.plan.Column;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Activity;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.NodeShare;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.PreparedQuery;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.RejectedRow;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.Securable;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.SettingState;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Computation;
import io.sluice.plan.function.FunctionId;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Shows the binder a statement's snapshot and session. A statement that asks nothing of the
/// snapshot does not take one.
record SessionCatalog(
    Database owner, SessionState session, StatementScope scope, List<Result.Warning> warnings)
    implements Catalog {
  private static final String OWN_SCHEMA = "$user";

  @Override
  public Optional<Definition> relation(RelationName name) {
    return Optional.ofNullable(scope.snapshot().relations().get(name));
  }

  @Override
  public Collection<Definition> relations() {
    return scope.snapshot().relations().values();
  }

  @Override
  public List<FunctionDefinition> functions(String name) {
    List<FunctionDefinition> all = new ArrayList<>(owner.registry().named(name));
    all.addAll(scope.snapshot().functions(name));
    return all;
  }

  @Override
  public List<FunctionDefinition> javaFunctions() {
    return owner.registry().all();
  }

  @Override
  public long newTableId() {
    return owner.catalog().newTableId();
  }

  @Override
  public Collection<String> schemas() {
    return scope.snapshot().schemas();
  }

  @Override
  public List<String> searchPath() {
    return scope.settings().get(Settings.SEARCH_PATH).schemas().stream()
        .map(
            schema ->
                switch (schema) {
                  case OWN_SCHEMA -> user();
                  case Schemas.OWN_TEMPORARY -> temporarySchema();
                  default -> schema;
                })
        .filter(schema -> schema.equals(temporarySchema()) || schemas().contains(schema))
        .filter(schema -> rights().has(Privilege.USAGE, new Securable.Schema(schema)))
        .distinct()
        .toList();
  }

  @Override
  public String temporarySchema() {
    return session.temporarySchema();
  }

  @Override
  public Optional<String> setting(String name) {
    return scope.settings().find(name).map(scope.settings()::show);
  }

  @Override
  public Optional<PreparedQuery> prepared(String name) {
    return Optional.ofNullable(session.prepared().get(name));
  }

  @Override
  public String nodeName(int node) {
    return Transport.nameOf(scope.roster().members().get(node));
  }

  @Override
  public List<NodeShare> shares(TableDefinition table) {
    TableManifest manifest = scope.snapshot().manifest(table);
    Roster roster = scope.roster();
    return IntStream.range(0, roster.nodeCount())
        .mapToObj(node -> roster.share(manifest, node))
        .map(share -> new NodeShare(share.liveRows(), share.bytes()))
        .toList();
  }

  @Override
  public void notice(String message) {
    warnings.add(new Result.Warning(Result.Level.NOTICE, message));
  }

  @Override
  public boolean isAborted() {
    return scope.isInAbortedBlock();
  }

  @Override
  public SequenceDefinition.Position position(SequenceDefinition sequence) {
    return owner.counters().position(sequence);
  }

  @Override
  public void useSequences(Map<String, SequenceDefinition> named) {
    scope.sequences(session.currentValues()).use(named);
  }

  @Override
  public List<TableDefinition> tablesWithPart(RelationName name) {
    return scope.snapshot().tablesWithPart(name);
  }

  @Override
  public void warn(String message) {
    warnings.add(new Result.Warning(Result.Level.WARNING, message));
  }

  @Override
  public void hideKeys() {
    session.user().hideKeys(true);
  }

  @Override
  public Access access() {
    boolean mayBeStale = !session.user().isAdministrator() && session.isInBlock();
    return mayBeStale ? scope.snapshot().remainingAccess() : scope.snapshot().access();
  }

  @Override
  public long userId() {
    return session.user().id();
  }

  @Override
  public String user() {
    return session.user().name();
  }

  @Override
  public String verifier(String password) {
    return Verifier.of(password).text();
  }

  @Override
  public int sessionId() {
    return session.id();
  }

  @Override
  public Activity activity() {
    return new Monitor(owner, session.user());
  }

  @Override
  public Map<Part, Long> oids(RelationName name) {
    return scope.snapshot().oids(name);
  }

  @Override
  public <T> T remembered(Class<T> type, Supplier<T> compute) {
    return scope.snapshot().remembered(type, compute);
  }

  @Override
  public void supply(FunctionId function, Computation computation) {
    scope.supply(function, SuppliedKernels.of(computation));
  }

  @Override
  public void noteRead(long oid, List<Column> columns) {
    scope.origins().noteRead(oid, columns);
  }

  @Override
  public long rowCount(TableDefinition table) {
    return scope.snapshot().rowCount(table);
  }

  @Override
  public List<SettingState> settings() {
    return scope.settings().states();
  }

  @Override
  public String configure(String name, @Nullable String value, boolean isLocal) {
    Statement.Assignment assignment = Settings.assignment(name, value);
    session.configure(List.of(assignment), isLocal);
    Settings after = scope.settings().with(assignment);
    return after.show(after.named(assignment.setting()));
  }

  @Override
  public List<RejectedRow> rejectedRows() {
    return session.rejectedRows();
  }
}
