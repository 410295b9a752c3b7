package io.sluice.storage.lane;

import io.sluice.data.memory.Allocator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Finds the rows of a block that lie in ranges, by comparing all the fields of a packed word at
/// once. One task's.
public final class RangeMatcher {
  private static final int WORDS = Lane.MAX_ROWS / Long.SIZE;

  /// Up to this many rows are looked up singly, which leaves most of the lane unread.
  private static final int MAX_PROBED_ROWS = 24;

  /// Bit `b` of word `w` is row `32 * b + w`, which is how the fields of every width line up.
  private final long[] matches = new long[WORDS];

  private final long[] rowOrder = new long[WORDS];
  private final long[] candidates = new long[WORDS];
  private final long[] kept = new long[WORDS];
  private final long[] words;
  private int blockRows;
  private int count;

  public RangeMatcher(Allocator allocator) {
    words = allocator.longs(Lane.MAX_ROWS);
  }

  /// Starts with the rows from `from` up to `to`.
  public void start(int blockRows, int from, int to) {
    this.blockRows = blockRows;
    count = to - from;
    if (count == Lane.MAX_ROWS) {
      Arrays.fill(matches, -1);
      return;
    }
    for (int word = 0; word < WORDS; word++) {
      matches[word] = rowsBefore(to, word) & ~rowsBefore(from, word);
    }
  }

  /// The rows that are left.
  public int count() {
    return count;
  }

  /// Keeps the rows from `min` to `max`, and says whether any is left.
  public boolean retain(Lane lane, long min, long max) {
    long low = Math.max(min, lane.min());
    long high = Math.min(max, lane.max());
    if (low > high) {
      Arrays.fill(matches, 0);
    } else if (low == lane.min() && high == lane.max()) {
      return count > 0;
    } else if (count <= MAX_PROBED_ROWS) {
      probe(lane, low, high);
    } else if (lane instanceof PackedLane packed) {
      packed.copyWords(words);
      compare(packed.bits(), low - packed.base(), high - low);
    } else if (lane instanceof Lane.Runs runs) {
      runs.markRows(low, high, rowOrder);
      retainRowOrder();
    } else {
      lane.unpack(blockRows, words);
      compare(Long.SIZE, low, high - low);
    }
    recount();
    return count > 0;
  }

  /// Keeps the rows in any of the ranges, each given by its least and its greatest value.
  ///
  /// @param nulls has ones for the rows that pass or fail whatever their value
  public void retainAny(Lane lane, long[] ranges, @Nullable Lane nulls, boolean keepsNulls) {
    System.arraycopy(matches, 0, candidates, 0, WORDS);
    Arrays.fill(kept, 0);
    if (nulls != null) {
      var _ = retain(nulls, 1, 1);
      settleMatches(keepsNulls);
    }
    for (int i = 0; i < ranges.length; i += 2) {
      if (ranges[i] <= lane.max() && ranges[i + 1] >= lane.min()) {
        var _ = retain(lane, ranges[i], ranges[i + 1]);
        settleMatches(true);
      }
    }
    System.arraycopy(kept, 0, matches, 0, WORDS);
    recount();
  }

  /// Narrows the selection, which has the rows given to [#start], to those that are left.
  public void finish(Selection selection) {
    if (count == selection.count()) {
      return;
    }
    transposeHalves(matches);
    for (int word = 0; word < WORDS / 2; word++) {
      long even = matches[2 * word];
      long odd = matches[2 * word + 1];
      rowOrder[word] = even & 0xFFFF_FFFFL | odd << 32;
      rowOrder[word + WORDS / 2] = even >>> 32 | odd & ~0xFFFF_FFFFL;
    }
    selection.setBitmap(rowOrder, count);
  }

  /// Keeps or drops the matches for good, and goes on with the other candidates.
  private void settleMatches(boolean keeps) {
    for (int word = 0; word < WORDS; word++) {
      kept[word] |= keeps ? matches[word] : 0;
      candidates[word] &= ~matches[word];
      matches[word] = candidates[word];
    }
    recount();
  }

  private void recount() {
    count = 0;
    for (long word : matches) {
      count += Long.bitCount(word);
    }
  }

  /// Keeps the rows that `rowOrder` has, by undoing the steps of [#finish].
  private void retainRowOrder() {
    for (int word = 0; word < WORDS / 2; word++) {
      long early = rowOrder[word];
      long late = rowOrder[word + WORDS / 2];
      words[2 * word] = early & 0xFFFF_FFFFL | late << 32;
      words[2 * word + 1] = early >>> 32 | late & ~0xFFFF_FFFFL;
    }
    transposeHalves(words);
    for (int word = 0; word < WORDS; word++) {
      matches[word] &= words[word];
    }
  }

  private static long rowsBefore(int row, int word) {
    int bitCount = (row - word + WORDS - 1) / WORDS;
    return bitCount == Long.SIZE ? -1 : (1L << bitCount) - 1;
  }

  private void probe(Lane lane, long low, long high) {
    for (int word = 0; word < WORDS; word++) {
      for (long rest = matches[word]; rest != 0; rest &= rest - 1) {
        long value = lane.get(WORDS * Long.numberOfTrailingZeros(rest) + word);
        if (value < low || value > high) {
          matches[word] &= ~Long.lowestOneBit(rest);
        }
      }
    }
  }

  private void compare(int bits, long low, long span) {
    long ones = Long.divideUnsigned(-1L >>> Long.SIZE % bits, -1L >>> -bits);
    long tops = ones << bits - 1;
    markFields(words, PackedLane.wordCount(bits), tops, ones * low, ones * span);
    // The marks of every 32nd word slide down into one, where they fill each field.
    for (int word = 0; word < WORDS; word += 4) {
      long first = 0;
      long second = 0;
      long third = 0;
      long fourth = 0;
      for (int at = word; at < WORDS * bits; at += WORDS) {
        first = first >>> 1 | words[at];
        second = second >>> 1 | words[at + 1];
        third = third >>> 1 | words[at + 2];
        fourth = fourth >>> 1 | words[at + 3];
      }
      words[word] = first;
      words[word + 1] = second;
      words[word + 2] = third;
      words[word + 3] = fourth;
    }
    if (!PackedLane.fillsWords(bits)) {
      insertLastGroup(bits, tops);
    }
    for (int word = 0; word < WORDS; word++) {
      matches[word] &= words[word];
    }
  }

  /// With one group of words more than a field has bits, the marks of the last go between the
  /// fields.
  private void insertLastGroup(int bits, long tops) {
    long between = 0;
    for (int bit = bits; bit < Long.SIZE; bit += bits + 1) {
      between |= 1L << bit;
    }
    for (int word = 0; word < WORDS; word++) {
      long last = Long.compress(words[WORDS * bits + word], tops);
      words[word] = Long.expand(words[word], ~between) | Long.expand(last, between);
    }
  }

  /// Leaves just the top bit of each field for which `field - low <= span`, unsigned. Top bits are
  /// set apart during each subtraction, so that no borrow crosses into the next field.
  private static void markFields(long[] words, int count, long tops, long lows, long spans) {
    long rests = ~tops;
    long lowRests = lows & rests;
    long notLows = ~lows;
    long raisedSpans = spans | tops;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      long partial = (word | tops) - lowRests;
      long distanceTops = partial ^ word ^ notLows;
      long restFits = raisedSpans - (partial & rests);
      words[i] = (restFits ^ (restFits ^ spans) & (distanceTops ^ spans)) & tops;
    }
  }

  /// Transposes the two 32 by 32 matrices of bits that lie side by side, by swapping ever smaller
  /// squares.
  private static void transposeHalves(long[] matrix) {
    long mask = 0x0000_FFFF_0000_FFFFL;
    for (int size = 16; size > 0; size >>= 1, mask ^= mask << size) {
      for (int row = 0; row < WORDS; row = row + size + 1 & ~size) {
        long difference = (matrix[row] >>> size ^ matrix[row + size]) & mask;
        matrix[row] ^= difference << size;
        matrix[row + size] ^= difference;
      }
    }
  }
}
