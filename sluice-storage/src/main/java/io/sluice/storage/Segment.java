package io.sluice.storage;

import io.sluice.storage.block.Block;
import io.sluice.storage.memory.BlockSpace;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Immutable rows of one table. Its columns are cut into blocks at the same rows.
///
/// The store holds it, and so does each scan, so its memory is never reused under a reader.
final class Segment {
  /// Summarizing fewer rows again is cheaper than keeping their sketch.
  private static final int MIN_ROWS_TO_KEEP_SUMMARY = 512;

  private final int[] blockStarts;
  private final Block[][] columns;
  private final BlockSpace[] spaces;
  private final @Nullable ColumnSummary[] summaries;
  private final AtomicInteger holders = new AtomicInteger(1);

  Segment(Block[][] columns, BlockSpace[] spaces, int[] blockStarts) {
    this.columns = columns;
    this.spaces = spaces;
    this.blockStarts = blockStarts;
    summaries = new ColumnSummary[columns.length];
  }

  Block block(int ordinal, int index) {
    return columns[ordinal][index];
  }

  /// Also takes the index after the last block.
  int blockStart(int index) {
    return blockStarts[index];
  }

  int blockOf(int row) {
    int found = Arrays.binarySearch(blockStarts, row);
    return found >= 0 ? found : -found - 2;
  }

  synchronized ColumnSummary summary(int ordinal, ColumnSummarizer summarizer) {
    ColumnSummary summary = summaries[ordinal];
    if (summary == null) {
      summary = summarizer.summarize(columns[ordinal]);
      if (summary.rowCount() >= MIN_ROWS_TO_KEEP_SUMMARY) {
        spaces[ordinal].chargeHeap(summary.sketch().length);
        summaries[ordinal] = summary;
      }
    }
    return summary;
  }

  void hold() {
    holders.incrementAndGet();
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      for (BlockSpace space : spaces) {
        space.free();
      }
    }
  }
}
