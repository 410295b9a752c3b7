package io.sluice.data.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.TypeOid;
import io.sluice.data.vector.Bytes;
import java.util.HexFormat;
import java.util.stream.IntStream;

/// Counts and checks characters without decoding them.
public final class Utf8 {
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  /// Eight bytes, with the first in the lowest bits.
  public static long word(byte[] bytes, int index) {
    return (long) Bytes.LONGS.get(bytes, index);
  }

  public static boolean isContinuation(byte oneByte) {
    return oneByte < -0x40;
  }

  public static int length(byte[] bytes, int start, int end) {
    int length = end - start;
    int next = start;
    for (; next + Long.BYTES <= end; next += Long.BYTES) {
      length -= continuations(word(bytes, next));
    }
    if (next + Long.BYTES <= bytes.length) {
      return length - continuations(word(bytes, next) & ~(-1L << Byte.SIZE * (end - next)));
    }
    for (; next < end; next++) {
      length -= isContinuation(bytes[next]) ? 1 : 0;
    }
    return length;
  }

  /// The index after so many characters, or `end` if there are fewer.
  public static int skip(byte[] bytes, int start, int end, long characters) {
    int ifAscii = start + Math.clamp(characters, 0, end - start);
    if (ifAscii == start || isAscii(bytes, start, ifAscii)) {
      return ifAscii;
    }
    int next = start;
    for (long left = characters; left > 0 && next < end; left--) {
      do {
        next++;
      } while (next < end && isContinuation(bytes[next]));
    }
    return next;
  }

  /// The start of the character that ends at the index.
  public static int previous(byte[] bytes, int index) {
    do {
      index--;
    } while (isContinuation(bytes[index]));
    return index;
  }

  /// Where the text ends without its trailing spaces.
  public static int trimEnd(byte[] bytes, int start, int end) {
    while (end > start && bytes[end - 1] == ' ') {
      end--;
    }
    return end;
  }

  /// Where the text ends as a value of a string type. Raises 22001 if that drops more than spaces,
  /// unless `mayCut`.
  public static int fit(byte[] bytes, int start, int end, SqlType type, boolean mayCut) {
    if (type.kind().cutsText()) {
      return type.kind() == TypeKind.LETTER
          ? skip(bytes, start, end, 1)
          : endOfName(bytes, start, end);
    }
    int cut = end;
    if (type.precision() > 0 && end - start > type.precision()) {
      cut = skip(bytes, start, end, type.precision());
      if (!mayCut && trimEnd(bytes, cut, end) > cut) {
        throw new SluiceException(
            SqlState.STRING_DATA_RIGHT_TRUNCATION, "value too long for type " + type);
      }
    }
    return type.kind() == TypeKind.CHAR && type.precision() > 0 ? trimEnd(bytes, start, cut) : cut;
  }

  /// Raises 22021 for a zero byte, or for anything that Unicode does not call well-formed.
  public static void validate(byte[] bytes, int start, int end) {
    int next = isAscii(bytes, start, end) ? end : start;
    while (next < end) {
      if (next + Long.BYTES <= end && isPlainAscii(word(bytes, next))) {
        next += Long.BYTES;
      } else {
        next += bytes[next] > 0 ? 1 : sequenceLength(bytes, next, end);
      }
    }
  }

  /// Whether every byte is a character, and none is zero.
  public static boolean isAscii(byte[] bytes, int start, int end) {
    if (end - start < Long.BYTES) {
      long unused = -1L << Byte.SIZE * (end - start);
      return start + Long.BYTES <= bytes.length
          ? isPlainAscii(word(bytes, start) & ~unused | LOW_BITS & unused)
          : IntStream.range(start, end).allMatch(i -> bytes[i] > 0);
    }
    long last = word(bytes, end - Long.BYTES);
    long flaws = last | last - LOW_BITS;
    for (int next = start; next < end - Long.BYTES; next += Long.BYTES) {
      long word = word(bytes, next);
      flaws |= word | word - LOW_BITS;
    }
    return (flaws & HIGH_BITS) == 0;
  }

  private static int continuations(long word) {
    return Long.bitCount(word & ~(word << 1) & HIGH_BITS);
  }

  private static boolean isPlainAscii(long word) {
    return ((word | word - LOW_BITS) & HIGH_BITS) == 0;
  }

  private static int sequenceLength(byte[] bytes, int start, int end) {
    int lead = Byte.toUnsignedInt(bytes[start]);
    int length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
    boolean isValid = lead >= 0xC2 && lead <= 0xF4 && start + length <= end;
    int codePoint = lead & 0x7F >> length;
    for (int i = start + 1; isValid && i < start + length; i++) {
      isValid = isContinuation(bytes[i]);
      codePoint = codePoint << 6 | bytes[i] & 0x3F;
    }
    int smallest = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
    boolean isSurrogate = codePoint >> 11 == Character.MIN_SURROGATE >> 11;
    if (!isValid || codePoint < smallest || codePoint > Character.MAX_CODE_POINT || isSurrogate) {
      String shown =
          HexFormat.ofDelimiter(" ")
              .withPrefix("0x")
              .formatHex(bytes, start, Math.min(start + length, end));
      throw new SluiceException(
          SqlState.CHARACTER_NOT_IN_REPERTOIRE,
          "invalid byte sequence for encoding \"UTF8\": " + shown);
    }
    return length;
  }

  private static int endOfName(byte[] bytes, int start, int end) {
    int cut = Math.min(end, start + TypeOid.lengthOf(SqlType.NAME) - 1);
    while (cut < end && (bytes[cut] & 0xC0) == 0x80) {
      cut--;
    }
    return cut;
  }
}
