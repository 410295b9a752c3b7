package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.node.Cluster;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.Deletion;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.Relocation;
import io.sluice.storage.TableManifest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/// One version of a table, with what a transaction that saw an earlier one needs to know.
///
/// @param writeCount how often its rows have changed. Compaction only moves them.
/// @param relocations by their numbers, as far back as an open snapshot may need them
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

  /// @param oldest the earliest version that a transaction may still have seen, if it had the table
  Table compacted(ManifestEdit edit, Relocation relocation, @Nullable Table oldest) {
    TreePMap<Long, Relocation> needed =
        oldest == null ? relocations : relocations.tailMap(oldest.relocationCount, true);
    return new Table(
        manifest.with(edit),
        writeCount,
        relocationCount + 1,
        needed.plus(relocationCount, relocation),
        estimates);
  }

  /// Names rows of an earlier version by where they are in this one.
  List<Deletion> forward(List<Deletion> deletions, Table earlier) {
    List<Deletion> moved = deletions;
    for (long number = earlier.relocationCount;
        number < relocationCount && !moved.isEmpty();
        number++) {
      moved = requireNonNull(relocations.get(number)).forward(moved);
    }
    return moved;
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
