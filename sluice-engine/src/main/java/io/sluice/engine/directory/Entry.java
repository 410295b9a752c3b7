package io.sluice.engine.directory;

import io.sluice.engine.catalog.Delta;
import io.sluice.plan.catalog.SequenceDefinition;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/// What one record of a manifest says. [EntryFormat] stores it.
public sealed interface Entry {
  /// The first of a checkpoint.
  ///
  /// @param placement random, and drawn again whenever a segment's id or node may come to mean
  ///   something else
  /// @param lastSegmentId no segment ever had a higher sequence number
  record Header(int nodeCount, long placement, long lastSegmentId) implements Entry {
    /// Of a segment's id, the bits that count up. The others only keep the nodes' ids apart.
    private static final long SEQUENCE_MASK = (1L << 48) - 1;

    static Header fresh(int nodeCount, long lastSegmentId) {
      return new Header(nodeCount, ThreadLocalRandom.current().nextLong(), lastSegmentId);
    }

    /// Once a segment has had that id.
    Header past(long segmentId) {
      return new Header(nodeCount, placement, Math.max(lastSegmentId, segmentId & SEQUENCE_MASK));
    }
  }

  record Committed(Delta delta) implements Entry {}

  /// @param byCounter how far the counters of sequences have come, by their ids
  record Positions(Map<Long, SequenceDefinition.Position> byCounter) implements Entry {}
}
