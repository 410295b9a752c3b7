package io.sluice.exec.function.text;

import io.sluice.data.text.Utf8;
import io.sluice.data.vector.TextVector;
import java.util.Arrays;

/// Finds bytes within bytes, eight places at a time.
public final class ByteSearch {
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /// For a needle this short, the first hit is a match.
  private static final int TESTED_BYTES = 3;

  private ByteSearch() {}

  /// The first place from `from` on where a row's text lies wholly before `end`, or -1.
  public static int indexOf(byte[] bytes, int from, int end, TextVector needle, int row) {
    return indexOf(bytes, from, end, needle.bytes(), needle.start(row), needle.end(row));
  }

  /// Tests the needle's first, middle and last byte at once, and only then the rest.
  public static int indexOf(
      byte[] bytes, int from, int end, byte[] needle, int needleStart, int needleEnd) {
    int length = needleEnd - needleStart;
    if (length == 0) {
      return from;
    }
    int lastPlace = end - length;
    int middle = length / 2;
    long firsts = repeated(needle[needleStart]);
    long middles = repeated(needle[needleStart + middle]);
    long lasts = repeated(needle[needleEnd - 1]);
    int lastWord = Math.min(lastPlace, bytes.length - Long.BYTES - length + 1);
    int place = from;
    for (; place <= lastWord; place += Long.BYTES) {
      long differences =
          Utf8.word(bytes, place) ^ firsts
              | Utf8.word(bytes, place + middle) ^ middles
              | Utf8.word(bytes, place + length - 1) ^ lasts;
      long hits = differences - LOW_BITS & ~differences & HIGH_BITS;
      for (; hits != 0; hits &= hits - 1) {
        int hit = place + (Long.numberOfTrailingZeros(hits) >> 3);
        if (hit <= lastPlace
            && (length <= TESTED_BYTES
                || Arrays.equals(bytes, hit, hit + length, needle, needleStart, needleEnd))) {
          return hit;
        }
      }
    }
    for (; place <= lastPlace; place++) {
      if (Arrays.equals(bytes, place, place + length, needle, needleStart, needleEnd)) {
        return place;
      }
    }
    return -1;
  }

  private static long repeated(byte oneByte) {
    return Byte.toUnsignedLong(oneByte) * LOW_BITS;
  }
}
