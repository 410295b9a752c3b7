package io.sluice.storage;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToLongFunction;

/// Cuts spans, given in order, into morsels.
///
/// The cuts depend only on positions and shards, and not on where tasks happened to end their
/// segments. Morsels become the batches of what is written from them, whose order must not vary,
/// and nodes take turns at the morsels of their replicas. So deleted rows count too, even those
/// whose segments have gone.
final class MorselCutter {
  static final int MORSEL_ROWS = 1 << 16;

  private final ToLongFunction<Span> firstId;
  private final List<Morsel> morsels = new ArrayList<>();
  private final List<Morsel.Slice> slices = new ArrayList<>();

  private MorselCutter(ToLongFunction<Span> firstId) {
    this.firstId = firstId;
  }

  /// @param end the position after the table's last
  static List<Morsel> cut(List<Span> spans, long end, ToLongFunction<Span> firstId) {
    MorselCutter cutter = new MorselCutter(firstId);
    long start = 0;
    int first = 0;
    for (int next = 1; next <= spans.size(); next++) {
      if (next == spans.size() || spans.get(next).shard() != spans.get(first).shard()) {
        long stop = next == spans.size() ? end : spans.get(next).extent().position();
        cutter.cutStretch(spans.subList(first, next), start, stop);
        start = stop;
        first = next;
      }
    }
    return List.copyOf(cutter.morsels);
  }

  /// The last morsel of a shard's stretch takes a remainder rather than leave it alone.
  private void cutStretch(List<Span> spans, long start, long stop) {
    long lastNumber = Math.max(0, (stop - start - MORSEL_ROWS / 2 - 1) / MORSEL_ROWS);
    int shard = spans.getFirst().shard();
    long morselEnd = start;
    for (Span span : spans) {
      for (long from = span.extent().position(); from < span.extent().end(); from = morselEnd) {
        if (from >= morselEnd) {
          endMorsel(shard);
          long number = (from - start) / MORSEL_ROWS;
          morselEnd = number >= lastNumber ? stop : start + (number + 1) * MORSEL_ROWS;
        }
        add(span.clip(from, morselEnd));
      }
    }
    endMorsel(shard);
  }

  private void add(Span span) {
    PlacedSegment.Extent extent = span.extent();
    BitSet deleted = span.segment().deleted();
    if (deleted.nextClearBit(extent.firstRow()) < extent.firstRow() + extent.rowCount()) {
      slices.add(
          new Morsel.Slice(
              span.segment().id(),
              extent.firstRow(),
              extent.rowCount(),
              firstId.applyAsLong(span),
              deleted.isEmpty() ? null : deleted));
    }
  }

  private void endMorsel(int shard) {
    if (!slices.isEmpty()) {
      morsels.add(new Morsel(shard, slices));
      slices.clear();
    }
  }
}
