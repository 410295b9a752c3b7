package io.sluice.files.csv;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.Utf8;

/// A bit for each byte of a buffer that ends plain text: a delimiter, a line break, or a quote that
/// opens. Finding all at once spares a branch for each word of each field.
final class FieldEnds {
  private static final int SURE_BITS = Long.SIZE - Byte.SIZE;
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long LOW_SEVEN = 0x7F * ONES;

  /// Moves the high bit of each byte to the top of the word.
  private static final long GATHER = 0x0002_0408_1020_4081L;

  private final long delimiters;
  private final long quotes;
  private final Allocator allocator;
  private byte[] bits;

  FieldEnds(Dialect dialect, Allocator allocator) {
    this.allocator = allocator;
    delimiters = dialect.delimiter() * ONES;
    quotes =
        dialect.isPostgres() && dialect.quote() != Dialect.NONE
            ? dialect.quote() * ONES
            : delimiters;
    bits = allocator.bytes(0);
  }

  /// The last of the bytes is a line break, and a word of padding follows it.
  void find(byte[] bytes, int length) {
    if (bits.length < length / Byte.SIZE + 2 * Long.BYTES) {
      allocator.free(bits);
      bits = allocator.bytes(length / Byte.SIZE + 2 * Long.BYTES);
    }
    byte[] out = bits;
    for (int i = 0; i < Math.ceilDiv(length, Long.BYTES); i++) {
      long word = Utf8.word(bytes, i * Long.BYTES);
      long low = word & LOW_SEVEN;
      // A byte that is not zero carries into its high bit.
      long others =
          (low ^ delimiters) + LOW_SEVEN
              & (low ^ quotes) + LOW_SEVEN
              & (low ^ '\n' * ONES) + LOW_SEVEN
              & (low ^ '\r' * ONES) + LOW_SEVEN;
      out[i] = (byte) (~(others | word | LOW_SEVEN) * GATHER >>> SURE_BITS);
    }
  }

  /// The first from there on.
  int next(int from) {
    for (int start = from; ; start += SURE_BITS) {
      long word = Utf8.word(bits, start >>> 3) >>> (start & 7);
      if (word != 0) {
        return start + Long.numberOfTrailingZeros(word);
      }
    }
  }
}
