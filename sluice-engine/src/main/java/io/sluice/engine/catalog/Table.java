package io.sluice.engine.catalog;

import io.sluice.engine.node.Cluster;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.Deletion;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.Relocation;
import io.sluice.storage.TableManifest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/// One version of a table, with what a transaction that saw an earlier one needs to know.
///
/// @param writeCount how often its rows have changed. Compaction only moves them.
/// @param relocations by their numbers, those that an open snapshot may need
record Table(
    TableManifest manifest,
    long writeCount,
    long relocationCount,
    TreePMap<Long, Relocation> relocations,
    Estimates estimates) {
  /// Statistics that later versions share until many rows have changed.
  record Estimates(Map<Integer, Statistics.ColumnStatistics> columns, long changedRows) {
    /// They last until one row in so many has changed.
    private static final int ROWS_PER_CHANGE = 32;

    static Estimates none() {
      return new Estimates(new ConcurrentHashMap<>(), 0);
    }

    Estimates after(ManifestEdit edit, TableManifest next) {
      long changed = changedRows;
      for (Deletion deletion : edit.deleted()) {
        changed += deletion.rows().cardinality();
      }
      for (PlacedSegment segment : edit.put()) {
        changed += segment.info().rowCount();
      }
      return changed * ROWS_PER_CHANGE > next.rowCount() ? none() : new Estimates(columns, changed);
    }
  }

  static Table empty(TableDefinition definition) {
    return new Table(TableManifest.empty(definition), 0, 0, TreePMap.empty(), Estimates.none());
  }

  Table redefined(TableDefinition definition) {
    return new Table(
        manifest.withDefinition(definition),
        writeCount,
        relocationCount,
        relocations,
        Estimates.none());
  }

  Table written(ManifestEdit edit) {
    TableManifest next = manifest.with(edit);
    return new Table(
        next, writeCount + 1, relocationCount, relocations, estimates.after(edit, next));
  }

  /// @param seen the versions that open snapshots have
  /// @param next the earliest that a later snapshot can have, or null if that may be any
  Table compacted(
      ManifestEdit edit, Relocation relocation, List<Table> seen, @Nullable Table next) {
    TreePMap<Long, Relocation> kept =
        next == null ? relocations : relocations.tailMap(next.relocationCount, true);
    for (Table earlier : seen) {
      kept = kept.plusAll(relocationsOfRowsIn(earlier));
    }
    return new Table(
        manifest.with(edit),
        writeCount,
        relocationCount + 1,
        kept.plus(relocationCount, relocation),
        estimates);
  }

  /// Names rows of an earlier version by where they are in this one.
  List<Deletion> forward(List<Deletion> deletions, Table earlier) {
    List<Deletion> moved = deletions;
    if (!deletions.isEmpty()) {
      for (Relocation relocation : relocations.tailMap(earlier.relocationCount, true).values()) {
        moved = relocation.forward(moved);
      }
    }
    return moved;
  }

  /// Rows soon settle in full segments, so these stay few however long a snapshot is open.
  private Map<Long, Relocation> relocationsOfRowsIn(Table earlier) {
    Map<Long, Relocation> found = new HashMap<>();
    Set<Long> copies = new HashSet<>();
    relocations
        .tailMap(earlier.relocationCount, true)
        .forEach(
            (number, relocation) -> {
              if (relocation.sourceIds().stream()
                  .anyMatch(
                      id -> copies.contains(id) || earlier.manifest.segment(id).isPresent())) {
                found.put(number, relocation);
                copies.addAll(relocation.targetIds());
              }
            });
    return found;
  }

  Statistics.ColumnStatistics statistics(int ordinal, Cluster cluster) {
    Statistics.ColumnStatistics known = estimates.columns().get(ordinal);
    return known == null ? analyze(ordinal, cluster) : known;
  }

  Statistics.ColumnStatistics analyze(int ordinal, Cluster cluster) {
    Statistics.ColumnStatistics fresh = cluster.statistics(manifest, ordinal);
    estimates.columns().put(ordinal, fresh);
    return fresh;
  }
}
