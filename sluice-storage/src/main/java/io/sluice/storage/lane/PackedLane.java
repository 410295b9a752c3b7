package io.sluice.storage.lane;

import java.lang.foreign.MemorySegment;

/// Distances from `base`, each in a field of `bits` bits, a power of two. With 64 bits the base is
/// zero, and these are the plain values.
///
/// Consecutive rows lie in consecutive words: the first `32 * bits` rows fill the lowest field of
/// each word, the next as many the second field, and so on. Packing, unpacking and comparing then
/// do the same to every word, in loops that the compiler vectorizes. A short block leaves out the
/// words that hold no row.
public record PackedLane(MemorySegment data, int bits, long base, long min, long max)
    implements Lane {
  public static PackedLane of(MemorySegment data, int bits, long min, long max) {
    return new PackedLane(data, bits, bits == Long.SIZE ? 0 : min, min, max);
  }

  public static int byteCount(int bits, int rowCount) {
    return Math.min(rowCount, wordCount(bits)) * Long.BYTES;
  }

  static int wordCount(int bits) {
    return MAX_ROWS / Long.SIZE * bits;
  }

  @Override
  public long get(int row) {
    int wordCount = wordCount(bits);
    int shift = (row >>> Integer.numberOfTrailingZeros(wordCount)) * bits;
    return base + (data.getAtIndex(WORD, row & wordCount - 1) >>> shift & -1L >>> -bits);
  }

  @Override
  public void gather(int[] positions, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = get(positions[i]);
    }
  }

  /// Like [#gather], for so many rows that reading the words in order is faster than picking them.
  void gatherThrough(long[] words, int[] positions, int count, long[] out, int at) {
    copyWords(words);
    int wordMask = wordCount(bits) - 1;
    int rowShift = Integer.bitCount(wordMask);
    int fieldShift = Integer.numberOfTrailingZeros(bits);
    long fieldMask = -1L >>> -bits;
    for (int i = 0; i < count; i++) {
      int row = positions[i];
      out[at + i] = base + (words[row & wordMask] >>> (row >>> rowShift << fieldShift) & fieldMask);
    }
  }

  /// The loops work in place, because the compiler does not vectorize one that reads and writes
  /// arrays of one type at different indexes.
  @Override
  public void unpack(int rowCount, long[] out) {
    copyWords(out);
    if (bits == Long.SIZE) {
      return;
    }
    // Narrow fields are first spread into bytes, since many short loops cost more than a few long.
    int width = bits;
    for (; width < Byte.SIZE; width *= 2) {
      int half = wordCount(width);
      System.arraycopy(out, 0, out, half, half);
      extract(out, half, 2 * half, width, -1, 0);
    }
    int wordCount = wordCount(width);
    for (int field = (rowCount - 1) / wordCount; field >= 0; field--) {
      int from = field * wordCount;
      if (field > 0) {
        System.arraycopy(out, 0, out, from, wordCount);
      }
      extract(out, from, from + wordCount, field * width, -1L >>> -bits, base);
    }
  }

  void copyWords(long[] out) {
    MemorySegment.copy(data, WORD, 0, out, 0, (int) (data.byteSize() / Long.BYTES));
  }

  private static void extract(long[] words, int from, int to, int shift, long mask, long base) {
    for (int i = from; i < to; i++) {
      words[i] = (words[i] >>> shift & mask) + base;
    }
  }
}
