package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A bitmap with a running count of bits, which gives each present word its rank among the distinct
/// words. The rank leads to the word's rows.
final class RankedBitmap implements WordTable {
  private final KeyBitmap bitmap;
  private final int[] ranksOfBlocks;

  /// Null when the build is sorted and distinct, so that a rank is a row.
  private final int @Nullable [] headsOfRanks;

  private final int @Nullable [] nextRows;

  RankedBitmap(KeyBitmap bitmap, BuildWords build, boolean ascends, TaskContext task, Lease lease) {
    this.bitmap = bitmap;
    ranksOfBlocks = lease.ints(bitmap.blockCount());
    long[] blocks = bitmap.blocks();
    for (int block = 0, rank = 0; block < bitmap.blockCount(); block++) {
      ranksOfBlocks[block] = rank;
      rank += Long.bitCount(blocks[block]);
    }
    int distinct = bitmap.distinctCount();
    long[] words = build.words().values();
    nextRows = distinct == build.keyedCount() ? null : lease.ints(build.rowCount());
    if (ascends) {
      headsOfRanks = null;
      return;
    }
    int[] heads = lease.ints(distinct);
    headsOfRanks = heads;
    Arrays.fill(heads, 0, distinct, NO_ROW);
    bitmap.forEachOwned(build, task, (rows, count) -> link(words, rows, count, heads));
  }

  @Override
  public int find(
      LongVector words,
      int count,
      int[] probeRows,
      int[] heads,
      boolean expectsMisses,
      Scratch scratch) {
    int found = bitmap.select(words, count, probeRows, scratch);
    long[] values = words.values();
    if (bitmap.isFull()) {
      long min = bitmap.min();
      for (int i = 0; i < found; i++) {
        heads[i] = (int) (values[probeRows[i]] - min);
      }
    } else {
      for (int i = 0; i < found; i++) {
        heads[i] = rank(values[probeRows[i]]);
      }
    }
    if (headsOfRanks != null) {
      for (int i = 0; i < found; i++) {
        heads[i] = headsOfRanks[heads[i]];
      }
    }
    return found;
  }

  @Override
  public int @Nullable [] nextRows() {
    return nextRows;
  }

  @Override
  public WordFilter filter() {
    return bitmap;
  }

  private int rank(long word) {
    long offset = word - bitmap.min();
    int block = (int) (offset >>> 6);
    return ranksOfBlocks[block] + Long.bitCount(bitmap.blocks()[block] & (1L << offset) - 1);
  }

  private void link(long[] words, int[] rows, int count, int[] heads) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int rank = rank(words[row]);
      if (nextRows != null) {
        nextRows[row] = heads[rank];
      }
      heads[rank] = row;
    }
  }
}
