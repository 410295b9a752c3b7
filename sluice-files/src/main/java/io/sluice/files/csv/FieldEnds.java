package io.sluice.files.csv;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.Utf8;

/// A bit for each byte of a buffer that ends plain text: a delimiter, a line break, or a quote that
/// opens. Finding all at once spares a branch for each word of each field.
final class FieldEnds {
  private static final int BLOCK_BYTES = 4096;
  private static final int SURE_BITS = Long.SIZE - Byte.SIZE;

  /// Moves the high bit of each byte to the top of the word.
  private static final long GATHER = 0x0002_0408_1020_4081L;

  private final byte delimiter;
  private final byte quote;
  private final Allocator allocator;
  private final byte[] block;
  private byte[] bits;

  FieldEnds(Dialect dialect, Allocator allocator) {
    this.allocator = allocator;
    delimiter = (byte) dialect.delimiter();
    quote =
        dialect.isPostgres() && dialect.quote() != Dialect.NONE
            ? (byte) dialect.quote()
            : delimiter;
    block = allocator.bytes(BLOCK_BYTES);
    bits = allocator.bytes(0);
  }

  /// The last of the bytes is a line break.
  void find(byte[] bytes, int length) {
    if (bits.length < length / Byte.SIZE + 2 * Long.BYTES) {
      allocator.free(bits);
      bits = allocator.bytes(length / Byte.SIZE + 2 * Long.BYTES);
    }
    for (int start = 0; start < length; start += BLOCK_BYTES) {
      int count = Math.min(length - start, BLOCK_BYTES);
      System.arraycopy(bytes, start, block, 0, count);
      mark(block, count, delimiter, quote);
      pack(block, Math.ceilDiv(count, Long.BYTES), bits, start / Byte.SIZE);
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

  /// Sets the high bit of each such byte, in a loop that the compiler vectorizes.
  private static void mark(byte[] bytes, int count, byte delimiter, byte quote) {
    for (int i = 0; i < count; i++) {
      int value = bytes[i];
      bytes[i] =
          (byte)
              (isZero(value ^ delimiter)
                  | isZero(value ^ quote)
                  | isZero(value ^ '\n')
                  | isZero(value ^ '\r'));
    }
  }

  private static int isZero(int value) {
    return value - 1 & ~value;
  }

  private static void pack(byte[] marks, int wordCount, byte[] out, int at) {
    for (int i = 0; i < wordCount; i++) {
      out[at + i] =
          (byte)
              ((Utf8.word(marks, i * Long.BYTES) & 0x8080_8080_8080_8080L) * GATHER >>> SURE_BITS);
    }
  }
}
