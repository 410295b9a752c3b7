package io.sluice.storage.key;

import io.sluice.data.memory.Allocator;
import java.util.Arrays;

/// Sorts numbers that are spread evenly over a known range, in about three passes.
public final class EvenSort {
  private static final int MAX_INSERTED = 24;

  private EvenSort() {}

  /// Sorts the first `count` values, which lie from `min` to `max`, into a new array.
  public static long[] sorted(long[] values, int count, long min, long max, Allocator allocator) {
    int binBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
    int shift = Math.max(Long.SIZE - Long.numberOfLeadingZeros(max - min) - binBits, 0);
    int binCount = (int) (max - min >>> shift) + 1;
    int[] next = allocator.ints(binCount);
    Arrays.fill(next, 0, binCount, 0);
    for (int i = 0; i < count; i++) {
      next[(int) (values[i] - min >>> shift)]++;
    }
    int largest = 0;
    for (int bin = 0, start = 0; bin < binCount; bin++) {
      int size = next[bin];
      next[bin] = start;
      start += size;
      largest = Math.max(largest, size);
    }
    long[] sorted = allocator.longs(count);
    for (int i = 0; i < count; i++) {
      sorted[next[(int) (values[i] - min >>> shift)]++] = values[i];
    }
    for (int bin = 0, start = 0; largest > MAX_INSERTED && bin < binCount; start = next[bin++]) {
      if (next[bin] - start > MAX_INSERTED) {
        Arrays.sort(sorted, start, next[bin]);
      }
    }
    finishByInsertion(sorted, count);
    return sorted;
  }

  private static void finishByInsertion(long[] values, int count) {
    for (int i = 1; i < count; i++) {
      long value = values[i];
      int place = i;
      for (; place > 0 && values[place - 1] > value; place--) {
        values[place] = values[place - 1];
      }
      values[place] = value;
    }
  }
}
