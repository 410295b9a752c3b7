package io.sluice.storage.lane;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Sequences;
import io.sluice.storage.memory.BlockSpace;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Picks each lane's encoding and writes it, while the values are in cache. One task's.
public final class LaneWriter {
  private static final int MIN_ROWS_PER_RUN = 32;
  private static final int ROWS_PER_RUN_CHECK = 128;

  private final long[] words;
  private final long[] upperWords;
  private final long[] staged;
  private long min;
  private long max;

  public LaneWriter(Allocator allocator) {
    words = allocator.longs(Lane.MAX_ROWS);
    upperWords = allocator.longs(Lane.MAX_ROWS / 2);
    staged = allocator.longs(Lane.MAX_ROWS);
  }

  /// Ones for the rows that are NULL, or null when none is.
  public @Nullable Lane writeNulls(boolean @Nullable [] nulls, int rowCount, BlockSpace space) {
    if (nulls == null) {
      return null;
    }
    for (int row = 0; row < rowCount; row++) {
      staged[row] = nulls[row] ? 1 : 0;
    }
    Lane flags = write(staged, rowCount, space);
    return flags.max() == 0 ? null : flags;
  }

  /// A NULL row gets a neighbour's value, which widens no bound and breaks no run.
  public Lane write(long[] values, boolean @Nullable [] nulls, int rowCount, BlockSpace space) {
    if (nulls == null) {
      return write(values, rowCount, space);
    }
    int first = 0;
    while (first < rowCount && nulls[first]) {
      first++;
    }
    long value = first < rowCount ? values[first] : 0;
    for (int row = 0; row < rowCount; row++) {
      value = nulls[row] ? value : values[row];
      staged[row] = value;
    }
    return write(staged, rowCount, space);
  }

  public Lane write(long[] values, int rowCount, BlockSpace space) {
    long first = values[0];
    long step = rowCount == 1 ? 0 : values[1] - first;
    if (isSequence(values, rowCount, step)) {
      return step == 0 ? new Lane.Constant(first) : Lane.Sequence.of(first, step, rowCount);
    }
    findBounds(values, rowCount);
    int bits = PackedLane.bitsFor(max - min);
    int wordCount = Math.min(rowCount, PackedLane.wordCount(bits));
    int maxRuns = Math.min(rowCount / MIN_ROWS_PER_RUN, wordCount / 4);
    int runCount = countRuns(values, rowCount, maxRuns);
    if (runCount <= maxRuns) {
      return new Lane.Runs(store(listRuns(values, rowCount), 2 * runCount, space), min, max);
    }
    long[] packed = bits == Long.SIZE ? values : pack(values, rowCount, bits);
    return PackedLane.of(store(packed, wordCount, space), bits, min, max);
  }

  private static boolean isSequence(long[] values, int rowCount, long step) {
    long first = values[0];
    long last = values[rowCount - 1];
    // A sequence that wraps around would not have its bounds at its ends.
    if (step != (int) step || first + step * (rowCount - 1) != last || step < 0 != last < first) {
      return false;
    }
    return Sequences.matches(first, step, rowCount, values);
  }

  private void findBounds(long[] values, int rowCount) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int row = 0; row < rowCount; row++) {
      least = Math.min(least, values[row]);
      greatest = Math.max(greatest, values[row]);
    }
    min = least;
    max = greatest;
  }

  /// Stops soon after there are more than `limit`.
  private static int countRuns(long[] values, int rowCount, int limit) {
    int runCount = 1;
    for (int from = 1; from < rowCount && runCount <= limit; from += ROWS_PER_RUN_CHECK) {
      int to = Math.min(rowCount, from + ROWS_PER_RUN_CHECK);
      for (int row = from; row < to; row++) {
        long change = values[row] ^ values[row - 1];
        runCount += (int) ((change | -change) >>> 63);
      }
    }
    return runCount;
  }

  private long[] listRuns(long[] values, int rowCount) {
    for (int row = 1, next = 0; row <= rowCount; row++) {
      if (row == rowCount || values[row] != values[row - 1]) {
        words[next++] = values[row - 1];
        words[next++] = row;
      }
    }
    return words;
  }

  /// Folds later rows into the free bits of the first ones: by halves, if the fields fill the
  /// words.
  private long[] pack(long[] values, int rowCount, int bits) {
    subtract(values, rowCount, min, words);
    Arrays.fill(words, rowCount, Lane.MAX_ROWS, 0);
    if (!PackedLane.fillsWords(bits)) {
      int wordCount = PackedLane.wordCount(bits);
      for (int from = wordCount, shift = bits; from < rowCount; from += wordCount, shift += bits) {
        fold(from, Math.min(wordCount, rowCount - from), shift);
      }
      return words;
    }
    for (int half = Lane.MAX_ROWS / 2, shift = 32; shift >= bits; half /= 2, shift /= 2) {
      fold(half, half, shift);
    }
    return words;
  }

  private void fold(int from, int count, int shift) {
    System.arraycopy(words, from, upperWords, 0, count);
    merge(words, upperWords, count, shift);
  }

  private static void subtract(long[] values, int count, long base, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = values[i] - base;
    }
  }

  private static void merge(long[] lower, long[] upper, int count, int shift) {
    for (int i = 0; i < count; i++) {
      lower[i] |= upper[i] << shift;
    }
  }

  private static MemorySegment store(long[] words, int count, BlockSpace space) {
    MemorySegment data = space.allocate((long) count * Long.BYTES);
    MemorySegment.copy(words, 0, data, Lane.WORD, 0, count);
    return data;
  }
}
