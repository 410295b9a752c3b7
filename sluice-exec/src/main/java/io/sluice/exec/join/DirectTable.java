package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The first row of each word of a range that is small, or that the build mostly fills.
final class DirectTable implements WordTable {
  /// So many cost little to clear and stay in cache, whatever the number of rows.
  private static final int FREE_WORDS = 1 << 15;

  private final KeyBitmap bitmap;
  private final int size;

  /// With one more at the end, for the words outside the range.
  private final int[] headsOfWords;

  private final int @Nullable [] nextRows;

  DirectTable(KeyBitmap bitmap, BuildWords build, TaskContext task, Lease lease) {
    this.bitmap = bitmap;
    size = (int) bitmap.wordCount();
    headsOfWords = lease.ints(size + 1);
    Arrays.fill(headsOfWords, 0, size + 1, NO_ROW);
    nextRows = bitmap.distinctCount() == build.keyedCount() ? null : lease.ints(build.rowCount());
    bitmap.forEachOwned(build, task, (rows, count) -> link(build.words().values(), rows, count));
  }

  /// Beyond its spare bytes, it takes no more than a [RankedBitmap] would.
  static boolean suits(KeyBitmap bitmap, int rowCount, boolean ascends, long spareBytes) {
    long size = bitmap.wordCount();
    return size < Math.min(FREE_WORDS, spareBytes / Integer.BYTES / 2)
        || size < JoinMemory.capacity(rowCount) && !ascends;
  }

  @Override
  public int find(
      LongVector words,
      int count,
      int[] probeRows,
      int[] heads,
      boolean expectsMisses,
      Scratch scratch) {
    if (lookUp(words.values(), count, heads)) {
      System.arraycopy(Rows.all(), 0, probeRows, 0, count);
      return count;
    }
    return WordTable.dropMisses(Rows.all(), count, probeRows, heads);
  }

  @Override
  public int @Nullable [] nextRows() {
    return nextRows;
  }

  @Override
  public WordFilter filter() {
    return bitmap;
  }

  /// Returns whether every word is present.
  private boolean lookUp(long[] words, int count, int[] heads) {
    int[] table = headsOfWords;
    // With the sign flipped, the signed minimum is the unsigned one.
    long first = bitmap.min() ^ Long.MIN_VALUE;
    long outside = size ^ Long.MIN_VALUE;
    int signs = 0;
    for (int row = 0; row < count; row++) {
      int head = table[(int) Math.min(words[row] - first, outside)];
      heads[row] = head;
      signs |= head;
    }
    return signs >= 0;
  }

  private void link(long[] words, int[] rows, int count) {
    long min = bitmap.min();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int place = (int) (words[row] - min);
      if (nextRows != null) {
        nextRows[row] = headsOfWords[place];
      }
      headsOfWords[place] = row;
    }
  }
}
