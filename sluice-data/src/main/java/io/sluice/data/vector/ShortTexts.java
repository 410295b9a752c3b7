package io.sluice.data.vector;

import io.sluice.data.text.Utf8;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Hashes and compares texts 32 bytes at a time. It reads whole words and masks what lies past a
/// text's end, since a branch on the length would be mispredicted for most rows.
public final class ShortTexts {
  public static final int MAX_BYTES = 32;
  private static final int HALF = MAX_BYTES / 2;

  /// At `n + 24`, what keeps the first `n` bytes of a word.
  private static final long[] MASKS =
      IntStream.range(-24, 40)
          .mapToLong(bytes -> bytes >= Long.BYTES ? -1 : (1L << Byte.SIZE * Math.max(bytes, 0)) - 1)
          .toArray();

  // Each has a byte that UTF-8 never has, so no text makes a factor zero.
  private static final long FIRST = 0xFFA076D1478BD642L;
  private static final long SECOND = 0xFEE7037ED1A0B429L;
  private static final long THIRD = 0xFD8EBC6AF09C88C7L;
  private static final long FOURTH = 0xFC589965CC75374DL;

  private ShortTexts() {}

  /// A hash for tables in memory, of texts of any length.
  ///
  /// @param longest at least the length, and the same for many rows so that branches are foreseen
  public static long hash(byte[] bytes, int start, int length, int longest) {
    long hash = length;
    int at = start;
    int left = length;
    for (; left > MAX_BYTES; at += MAX_BYTES, left -= MAX_BYTES) {
      hash = hashPiece(bytes, at, MAX_BYTES, MAX_BYTES, hash);
    }
    return at <= bytes.length - MAX_BYTES
        ? hashPiece(bytes, at, left, longest, hash)
        : hashPiece(Arrays.copyOfRange(bytes, at, at + MAX_BYTES), 0, left, longest, hash);
  }

  /// Whether the first `length` bytes differ, which are at most [#MAX_BYTES]. Both arrays must have
  /// that many from the start on.
  public static boolean differ(
      byte[] left, int leftStart, byte[] right, int rightStart, int length, int longest) {
    long difference =
        (Utf8.word(left, leftStart) ^ Utf8.word(right, rightStart)) & mask(length, 0)
            | (Utf8.word(left, leftStart + 8) ^ Utf8.word(right, rightStart + 8)) & mask(length, 8);
    if (longest > HALF) {
      difference |=
          (Utf8.word(left, leftStart + 16) ^ Utf8.word(right, rightStart + 16)) & mask(length, 16)
              | (Utf8.word(left, leftStart + 24) ^ Utf8.word(right, rightStart + 24))
                  & mask(length, 24);
    }
    return difference != 0;
  }

  /// Eight bytes from an offset into a text, with zeros for those past its end.
  public static long word(byte[] bytes, int start, int length, int offset) {
    return Utf8.word(bytes, start + offset) & mask(length, offset);
  }

  private static long hashPiece(byte[] bytes, int at, int length, int longest, long seed) {
    long first = word(bytes, at, length, 0);
    long second = word(bytes, at, length, 8);
    long third = longest > HALF ? word(bytes, at, length, 16) : 0;
    long fourth = longest > HALF ? word(bytes, at, length, 24) : 0;
    return fold(first ^ FIRST, second ^ SECOND)
        + fold(third ^ THIRD, fourth ^ FOURTH)
        + fold(seed, FIRST);
  }

  private static long fold(long left, long right) {
    return left * right ^ Math.multiplyHigh(left, right);
  }

  private static long mask(int length, int offset) {
    return MASKS[length + 24 - offset & 63];
  }
}
