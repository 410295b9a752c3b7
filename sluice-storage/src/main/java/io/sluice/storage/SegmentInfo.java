package io.sluice.storage;

import io.sluice.exchange.BatchIndex;
import java.util.List;

/// What the coordinator knows of a segment.
///
/// @param id unique across all nodes, and ascending as one task writes
/// @param firstHash with `lastHash`, the unsigned range of the shard that holds a HASH table's
///   segment; the whole range for other tables
public record SegmentInfo(
    int node, long id, long firstHash, long lastHash, int rowCount, long bytes, List<Run> runs) {
  public SegmentInfo {
    runs = List.copyOf(runs);
  }

  /// Adjacent rows that were written in one batch.
  public record Run(BatchIndex batch, int firstRow, int rowCount) {}
}
