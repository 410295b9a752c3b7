package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.Roster;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.TableManifest;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// The database as one statement sees it. Its tables keep their segments until it is closed, which
/// must happen exactly once.
public final class Snapshot implements Statistics, AutoCloseable {
  private final Transaction transaction;
  private final Version version;
  private final Cluster cluster;

  Snapshot(Transaction transaction, Version version, Cluster cluster) {
    this.transaction = transaction;
    this.version = version;
    this.cluster = cluster;
  }

  public Set<String> schemas() {
    return version.schemas;
  }

  public Map<RelationName, Definition> relations() {
    return version.relations();
  }

  public Map<Part, Long> oids(RelationName name) {
    return version.oids.of(name);
  }

  /// Computes a value once for all snapshots that have the same definitions.
  public <T> T remembered(Class<T> type, Supplier<T> compute) {
    return version.oids.remembered(type, compute);
  }

  /// The same object for all snapshots that have the same definitions.
  public Object definitionsIdentity() {
    return version.oids;
  }

  public Access access() {
    return version.access;
  }

  /// The same, less what others have taken away since its transaction began.
  public Access remainingAccess() {
    return transaction.remaining(version.access);
  }

  public List<TableDefinition> tablesWithPart(RelationName name) {
    return version.parts.ownersOf(name).stream()
        .map(version.relations()::get)
        .map(TableDefinition.class::cast)
        .toList();
  }

  public List<FunctionDefinition> functions(String name) {
    return version.functions.getOrDefault(name, List.of());
  }

  @Override
  public long rowCount(TableDefinition table) {
    return manifest(table).rowCount();
  }

  @Override
  public ColumnStatistics column(TableDefinition table, int ordinal) {
    return stored(table).statistics(ordinal, cluster);
  }

  @Override
  public double busiestShare(TableDefinition table) {
    if (table.distribution() instanceof Distribution.Replication) {
      return 0;
    }
    Roster roster = cluster.roster();
    LongSummaryStatistics rows =
        manifest(table.id()).stream()
            .flatMapToLong(
                manifest ->
                    IntStream.range(0, roster.nodeCount())
                        .mapToLong(node -> roster.share(manifest, node).liveRows()))
            .summaryStatistics();
    return rows.getSum() == 0 ? 0 : (double) rows.getMax() / rows.getSum();
  }

  /// Computes a column's statistics again, which small changes otherwise leave as they are.
  public void analyze(TableDefinition table, int ordinal) {
    var _ = stored(table).analyze(ordinal, cluster);
  }

  public TableManifest manifest(TableDefinition table) {
    return stored(table).manifest();
  }

  public Optional<TableManifest> manifest(long tableId) {
    return Optional.ofNullable(version.tables.get(tableId)).map(Table::manifest);
  }

  @Override
  public void close() {
    transaction.snapshotClosed();
  }

  Version version() {
    return version;
  }

  private Table stored(TableDefinition table) {
    return requireNonNull(version.tables.get(table.id()));
  }
}
