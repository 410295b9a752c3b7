package io.sluice.data.vector;

import io.sluice.data.text.Utf8;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Hashes and compares texts 64 bytes at a time. It reads whole words and masks what lies past a
/// text's end, since a branch on the length would be mispredicted for most rows.
public final class ShortTexts {
  private static final int MAX_BYTES = 64;
  private static final int PAIR_BYTES = 2 * Long.BYTES;

  /// At `n + 56`, what keeps the first `n` bytes of a word.
  private static final long[] MASKS =
      IntStream.range(-56, 72)
          .mapToLong(bytes -> bytes >= Long.BYTES ? -1 : (1L << Byte.SIZE * Math.max(bytes, 0)) - 1)
          .toArray();

  // Each has a byte that UTF-8 never has, so no text makes a factor zero.
  private static final long FIRST = 0xFFA076D1478BD642L;
  private static final long SECOND = 0xFEE7037ED1A0B429L;

  /// Gives each pair of words other factors, and leaves that byte alone.
  private static final long STEP = 0x6AF09C88C75L;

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
    int reach = reach(longest);
    return at <= bytes.length - reach
        ? hashPiece(bytes, at, left, reach, hash)
        : hashPiece(Arrays.copyOfRange(bytes, at, at + reach), 0, left, reach, hash);
  }

  /// Whether the first `length` bytes differ.
  ///
  /// @param usual a length that few rows exceed, the same for many so that branches are foreseen
  public static boolean differ(
      byte[] left, int leftStart, byte[] right, int rightStart, int length, int usual) {
    int reach = reach(usual);
    if (length > reach || leftStart > left.length - reach || rightStart > right.length - reach) {
      return !Arrays.equals(
          left, leftStart, leftStart + length, right, rightStart, rightStart + length);
    }
    long difference = difference(left, leftStart, right, rightStart, length, 0);
    if (reach > PAIR_BYTES) {
      difference |= difference(left, leftStart, right, rightStart, length, PAIR_BYTES);
    }
    if (reach > 2 * PAIR_BYTES) {
      difference |=
          difference(left, leftStart, right, rightStart, length, 2 * PAIR_BYTES)
              | difference(left, leftStart, right, rightStart, length, 3 * PAIR_BYTES);
    }
    return difference != 0;
  }

  /// Eight bytes from an offset into a text, with zeros for those past its end.
  public static long word(byte[] bytes, int start, int length, int offset) {
    return Utf8.word(bytes, start + offset) & mask(length, offset);
  }

  /// The bits that differ in two words from an offset on.
  private static long difference(
      byte[] left, int leftStart, byte[] right, int rightStart, int length, int offset) {
    int next = offset + Long.BYTES;
    return (Utf8.word(left, leftStart + offset) ^ Utf8.word(right, rightStart + offset))
            & mask(length, offset)
        | (Utf8.word(left, leftStart + next) ^ Utf8.word(right, rightStart + next))
            & mask(length, next);
  }

  private static long hashPiece(byte[] bytes, int at, int length, int reach, long seed) {
    long hash = fold(seed, FIRST) + hashPair(bytes, at, length, 0);
    if (reach > PAIR_BYTES) {
      hash += hashPair(bytes, at, length, PAIR_BYTES);
    }
    if (reach > 2 * PAIR_BYTES) {
      hash +=
          hashPair(bytes, at, length, 2 * PAIR_BYTES) + hashPair(bytes, at, length, 3 * PAIR_BYTES);
    }
    return hash;
  }

  /// Zero for two words past the text's end, so that it does not matter whether they are read.
  private static long hashPair(byte[] bytes, int at, int length, int offset) {
    long first = FIRST ^ offset * STEP;
    long second = SECOND + offset * STEP;
    return fold(
            word(bytes, at, length, offset) ^ first,
            word(bytes, at, length, offset + Long.BYTES) ^ second)
        - fold(first, second);
  }

  /// How many bytes are read of a text with up to so many.
  private static int reach(int length) {
    return length > 2 * PAIR_BYTES ? MAX_BYTES : length > PAIR_BYTES ? 2 * PAIR_BYTES : PAIR_BYTES;
  }

  private static long fold(long left, long right) {
    return left * right ^ Math.multiplyHigh(left, right);
  }

  private static long mask(int length, int offset) {
    return MASKS[length + 56 - offset & 127];
  }
}
