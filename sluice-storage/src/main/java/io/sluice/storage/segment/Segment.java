package io.sluice.storage.segment;

import io.sluice.storage.ColumnSummary;
import io.sluice.storage.block.Block;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/// Immutable rows of one table. Thread-safe.
///
/// The store holds it, and so does each scan, so it is never freed under a reader.
public abstract sealed class Segment permits ResidentSegment, StoredSegment {
  /// Summarizing fewer rows again is cheaper than keeping their sketch.
  static final int MIN_ROWS_TO_KEEP_SUMMARY = 512;

  private final AtomicInteger holders = new AtomicInteger(1);

  /// The caller holds the segment until it has closed the view.
  public abstract SegmentView open();

  /// @param summarizer reads the column, for a segment that has no summary of it yet
  public abstract ColumnSummary summary(int ordinal, Function<Block[], ColumnSummary> summarizer);

  final void hold() {
    holders.incrementAndGet();
  }

  final void release() {
    if (holders.decrementAndGet() == 0) {
      free();
    }
  }

  final int holderCount() {
    return holders.get();
  }

  /// Lets go of what it has in this process, whoever holds it. A file of the database stays.
  abstract void close();

  /// Nobody will read it again.
  abstract void free();

  // The rest is for open views.

  abstract Block[] column(int ordinal);

  abstract MemorySegment keyBlock(List<Integer> ordinals);

  abstract void closeView();

  abstract RuntimeException unreadable(InternalError fault);
}
