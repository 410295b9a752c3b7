package io.sluice.engine.catalog;

import io.sluice.engine.node.Cluster;
import io.sluice.plan.catalog.Statistics;
import io.sluice.storage.TableManifest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// One version of a table, with the statistics that have been asked of it.
final class Table {
  private final TableManifest manifest;
  private final Map<Integer, Statistics.ColumnStatistics> statistics = new ConcurrentHashMap<>();

  Table(TableManifest manifest) {
    this.manifest = manifest;
  }

  TableManifest manifest() {
    return manifest;
  }

  Statistics.ColumnStatistics statistics(int ordinal, Cluster cluster) {
    return statistics.computeIfAbsent(ordinal, _ -> cluster.statistics(manifest, ordinal));
  }
}
