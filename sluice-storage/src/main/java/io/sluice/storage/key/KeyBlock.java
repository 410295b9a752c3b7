package io.sluice.storage.key;

import io.sluice.data.vector.Hashes;
import io.sluice.storage.lane.Lane;
import java.lang.foreign.MemorySegment;

/// One segment's keys for one index: a little-endian entry for each row, in ascending order.
///
/// An entry is a zero bit, the key's 43-bit tag, and the row in 20 bits. Tags are spread evenly, so
/// a search can guess where one lies.
public record KeyBlock(MemorySegment words) {

  private static final int ROW_BITS = 20;
  static final int MAX_ROWS = 1 << ROW_BITS;
  public static final long MAX_TAG = Long.MAX_VALUE >>> ROW_BITS;

  /// The hash is mixed again, as the rows of a shard agree in its first bits.
  public static long tagOfHash(long hash) {
    return Hashes.ofLong(hash) >>> 1 + ROW_BITS;
  }

  public static long tagOf(long entry) {
    return entry >>> ROW_BITS;
  }

  public static int rowOf(long entry) {
    return (int) entry & MAX_ROWS - 1;
  }

  static long entry(long tag, int row) {
    return tag << ROW_BITS | row;
  }

  int size() {
    return (int) (words.byteSize() / Long.BYTES);
  }

  long entryAt(int index) {
    return words.getAtIndex(Lane.WORD, index);
  }

  /// The index of the first entry that has the tag or a greater one.
  int firstFrom(long tag) {
    int size = size();
    if (size == 0 || tag > MAX_TAG) {
      return size;
    }
    int guess = guess(0, tag, size);
    guess = guess(guess, tag - tagOf(entryAt(guess)), size);
    int low = guess;
    int high = guess;
    for (int step = 1; low > 0 && tagOf(entryAt(low - 1)) >= tag; step *= 2) {
      high = low - 1;
      low = Math.max(low - step, 0);
    }
    for (int step = 1; high < size && tagOf(entryAt(high)) < tag; step *= 2) {
      low = high + 1;
      high = Math.min(high + step, size);
    }
    while (low < high) {
      int middle = low + high >>> 1;
      if (tagOf(entryAt(middle)) < tag) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void copy(int from, int count, long[] out, int at) {
    MemorySegment.copy(words, Lane.WORD, (long) from * Long.BYTES, out, at, count);
  }

  private static int guess(int from, long tagsAhead, int size) {
    return Math.clamp(from + (long) (tagsAhead * (size / (double) MAX_TAG)), 0, size - 1);
  }
}
