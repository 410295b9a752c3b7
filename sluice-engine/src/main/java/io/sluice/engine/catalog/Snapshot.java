package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.node.Cluster;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.TableManifest;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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
    return Collections.unmodifiableSet(version.schemas());
  }

  public Map<RelationName, Definition> relations() {
    return Collections.unmodifiableMap(version.relations());
  }

  public List<FunctionDefinition> functions(String name) {
    return version.functions().getOrDefault(name, List.of());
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
    Map<Integer, Long> rowsOfNode = new HashMap<>();
    manifest(table.id()).stream()
        .flatMap(manifest -> manifest.morsels().stream())
        .forEach(morsel -> rowsOfNode.merge(morsel.node(), (long) morsel.rowCount(), Long::sum));
    LongSummaryStatistics rows =
        rowsOfNode.values().stream().mapToLong(Long::longValue).summaryStatistics();
    return rowsOfNode.isEmpty() ? 0 : (double) rows.getMax() / rows.getSum();
  }

  public TableManifest manifest(TableDefinition table) {
    return stored(table).manifest();
  }

  public Optional<TableManifest> manifest(long tableId) {
    return Optional.ofNullable(version.tables().get(tableId)).map(Table::manifest);
  }

  @Override
  public void close() {
    transaction.snapshotClosed();
  }

  Version version() {
    return version;
  }

  private Table stored(TableDefinition table) {
    return requireNonNull(version.tables().get(table.id()));
  }
}
