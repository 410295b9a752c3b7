package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/// Cuts an order into ranges of about equally many rows. Rows whose key is that of a bound are
/// dealt to the ranges around it, so even a single key fills all ranges. Thread-safe.
public final class RangeBounds {
  /// Its multiples fall evenly over all `long`s, however few are taken.
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final RowOrder order;
  private final Chunk bounds;

  /// Each bound's first word, padded with the greatest to a power of two.
  private final long[] words;

  /// A row with a bound's key lies after it if its ticket is at least this.
  private final long[] firstTickets;

  /// Whoever has the same summaries gets the same bounds.
  ///
  /// @param summaries from each node's [KeySample]
  public RangeBounds(List<SortKey> keys, List<Chunk> summaries, int rangeCount, TaskContext task) {
    order = RowOrder.of(keys, WeightedKeys.columns(keys));
    try (WeightedKeys all = new WeightedKeys(keys, summaries, task)) {
      long total = all.totalWeight();
      long[] places =
          LongStream.range(1, total == 0 ? 1 : rangeCount)
              .map(range -> total * range / rangeCount)
              .toArray();
      bounds = all.keysAt(places);
      firstTickets =
          Arrays.stream(places).map(at -> (long) (all.shareOfTiesBefore(at) * 0x1p63)).toArray();
    }
    words = new long[Integer.highestOneBit(rangeCount) * 2];
    Arrays.fill(words, Long.MAX_VALUE);
    System.arraycopy(order.prefixes(bounds, Allocator.HEAP), 0, words, 0, bounds.rowCount());
  }

  /// The columns of the chunks that [#rangesOf] takes.
  public static List<Column> columns(List<SortKey> keys) {
    return WeightedKeys.columns(keys);
  }

  /// @param rowsBefore how many rows the caller has asked about so far
  public int[] rangesOf(Chunk keys, long rowsBefore, Scratch scratch) {
    int count = keys.rowCount();
    long[] prefixes = order.prefixes(keys, scratch);
    int[] ranges = scratch.ints(count);
    Arrays.fill(ranges, 0, count, 0);
    for (int step = words.length / 2; step > 0; step /= 2) {
      for (int row = 0; row < count; row++) {
        ranges[row] += words[ranges[row] + step - 1] < prefixes[row] ? step : 0;
      }
    }
    for (int row = 0; row < count; row++) {
      if (words[ranges[row]] == prefixes[row]) {
        ranges[row] = byWholeKey(keys, row, ranges[row], (rowsBefore + row) * GOLDEN_RATIO >>> 1);
      }
    }
    return ranges;
  }

  private int byWholeKey(Chunk keys, int row, int firstRange, long ticket) {
    int low = firstRange;
    int high = bounds.rowCount();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int side =
          words[middle] > words[firstRange] ? -1 : order.compare(keys, row, bounds, middle, 0);
      if (side > 0 || side == 0 && ticket >= firstTickets[middle]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
