package io.sluice.storage;

import java.util.BitSet;
import java.util.Comparator;

/// An extent together with its segment.
record Span(PlacedSegment segment, PlacedSegment.Extent extent) {
  static final Comparator<Span> BY_POSITION =
      Comparator.comparingLong(span -> span.extent().position());

  int shard() {
    return segment.info().shard();
  }

  /// The part of it between two positions, which must overlap it.
  Span clip(long from, long to) {
    long first = Math.max(from, extent.position());
    return new Span(
        segment,
        new PlacedSegment.Extent(
            first,
            extent.firstRow() + (int) (first - extent.position()),
            (int) (Math.min(to, extent.end()) - first)));
  }

  /// Counted from its first row.
  BitSet liveRows() {
    BitSet live = segment.deleted().get(extent.firstRow(), extent.firstRow() + extent.rowCount());
    live.flip(0, extent.rowCount());
    return live;
  }
}
