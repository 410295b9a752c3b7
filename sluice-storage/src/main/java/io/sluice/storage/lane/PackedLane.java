package io.sluice.storage.lane;

import java.lang.foreign.MemorySegment;

/// Distances from `base`, each in a field of `bits` bits: a power of two, 12 or 21. With 64 bits
/// the base is zero, and these are the plain values.
///
/// Consecutive rows lie in consecutive words: the first [#wordCount] rows fill the lowest field of
/// each word, the next as many the second field, and so on. Packing, unpacking and comparing then
/// do the same to every word, in loops that the compiler vectorizes. A short block leaves out the
/// words that hold no row.
public record PackedLane(MemorySegment data, int bits, long base, long min, long max)
    implements Lane {
  private static final int[] WIDTHS = {1, 2, 4, 8, 12, 16, 21, 32, 64};

  /// A field holds whole groups of this many rows.
  static final int GROUP_ROWS = MAX_ROWS / Long.SIZE;

  /// For each width and group: what to add to a row to get its word, above six bits of shift.
  private static final int[] PLACES = places();

  public static PackedLane of(MemorySegment data, int bits, long min, long max) {
    return new PackedLane(data, bits, bits == Long.SIZE ? 0 : min, min, max);
  }

  public static int byteCount(int bits, int rowCount) {
    return Math.min(rowCount, wordCount(bits)) * Long.BYTES;
  }

  /// The narrowest field for distances up to `span`, unsigned.
  static int bitsFor(long span) {
    int index = 0;
    while (WIDTHS[index] < Long.SIZE - Long.numberOfLeadingZeros(span)) {
      index++;
    }
    return WIDTHS[index];
  }

  /// Fields that leave bits of their word unused need one more group of words.
  static int wordCount(int bits) {
    return GROUP_ROWS * (fillsWords(bits) ? bits : bits + 1);
  }

  static boolean fillsWords(int bits) {
    return (bits & bits - 1) == 0;
  }

  @Override
  public long get(int row) {
    int place = place(bits, row);
    return base + (data.getAtIndex(WORD, row + (place >> 6)) >>> place & -1L >>> -bits);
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
    int width = bits;
    long fieldMask = -1L >>> -bits;
    for (int i = 0; i < count; i++) {
      int row = positions[i];
      int place = place(width, row);
      out[at + i] = base + (words[row + (place >> 6)] >>> place & fieldMask);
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
      int count = Math.min(wordCount, MAX_ROWS - from);
      if (field > 0) {
        System.arraycopy(out, 0, out, from, count);
      }
      extract(out, from, from + count, field * width, -1L >>> -bits, base);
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

  /// Masking by the array's own length spares the bounds check.
  private static int place(int bits, int row) {
    return PLACES[(bits << 6) + (row >>> 5) & PLACES.length - 1];
  }

  private static int[] places() {
    int[] places = new int[Long.SIZE * Long.SIZE];
    for (int bits : WIDTHS) {
      for (int group = 0; group < Long.SIZE; group++) {
        int field = group * GROUP_ROWS / wordCount(bits);
        places[bits % Long.SIZE * Long.SIZE + group] = -field * wordCount(bits) << 6 | field * bits;
      }
    }
    return places;
  }
}
