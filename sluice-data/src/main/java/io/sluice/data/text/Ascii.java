package io.sluice.data.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/// The digits and words that text forms are made of.
public final class Ascii {
  private static final int MAX_QUOTED_CHARS = 200;

  private static final long ZEROS = 0x3030_3030_3030_3030L;
  private static final int EIGHT_DIGITS = 100_000_000;

  private Ascii() {}

  /// The text without the space around it, for the slow paths of parsers.
  static String trimmed(byte[] utf8, int start, int end) {
    while (start < end && isSpace(utf8[start])) {
      start++;
    }
    while (end > start && isSpace(utf8[end - 1])) {
      end--;
    }
    Utf8.validate(utf8, start, end);
    return new String(utf8, start, end - start, StandardCharsets.UTF_8);
  }

  static boolean isSpace(byte character) {
    return character == ' ' || character >= '\t' && character <= '\r';
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  /// The length of the sign at `start`: 0 or 1.
  static int signLength(byte[] utf8, int start, int end) {
    return start < end && (utf8[start] == '-' || utf8[start] == '+') ? 1 : 0;
  }

  /// The value of one to 18 digits, or -1 for anything else.
  static long digits(byte[] utf8, int start, int end) {
    if (end <= start || end - start > Numerics.MAX_NARROW_PRECISION) {
      return -1;
    }
    if (end - start <= Long.BYTES && start + Long.BYTES <= utf8.length) {
      return valueOfWord((Utf8.word(utf8, start) ^ ZEROS) << Byte.SIZE * (start - end));
    }
    long value = 0;
    for (int i = start; i < end; i++) {
      if (!isDigit(utf8[i])) {
        return -1;
      }
      value = value * 10 + (utf8[i] - '0');
    }
    return value;
  }

  /// Each byte has a digit's value, the first in the lowest. Gives -1 if one has not.
  private static long valueOfWord(long digits) {
    if (((digits | digits + 0x7676_7676_7676_7676L) & 0x8080_8080_8080_8080L) != 0) {
      return -1;
    }
    long pairs = digits * (10 * 256 + 1) >>> 8 & 0x00FF_00FF_00FF_00FFL;
    long fours = pairs * (100 * 65_536 + 1) >>> 16 & 0x0000_FFFF_0000_FFFFL;
    return fours * ((10_000L << 32) + 1) >>> 32;
  }

  /// Eight characters for a number below 10^8, the first in the lowest byte. The factors stand for
  /// divisions by 100 and 10.
  static long wordOf(int value) {
    long fours = value / 10_000 | (long) (value % 10_000) << 32;
    long hundreds = fours * 10_486 >>> 20 & 0x0000_007F_0000_007FL;
    long pairs = hundreds | fours - 100 * hundreds << 16;
    long tens = pairs * 103 >>> 10 & 0x000F_000F_000F_000FL;
    return (tens | pairs - 10 * tens << 8) + ZEROS;
  }

  /// The index of the decimal point, or `end`.
  static int point(byte[] utf8, int start, int end) {
    int point = start;
    if (start + Long.BYTES <= utf8.length) {
      long others = Utf8.word(utf8, start) ^ 0x2E2E_2E2E_2E2E_2E2EL;
      long points = others - 0x0101_0101_0101_0101L & ~others & 0x8080_8080_8080_8080L;
      point = Math.min(start + (Long.numberOfTrailingZeros(points) >>> 3), end);
    }
    while (point < end && utf8[point] != '.') {
      point++;
    }
    return point;
  }

  /// The digits of `123` or `123.45` as one number, or -1 for any other form or over 18 digits.
  static long unscaled(byte[] utf8, int start, int point, int end) {
    long whole = digits(utf8, start, point);
    if (point == end) {
      return whole;
    }
    long fraction = digits(utf8, point + 1, end);
    return (whole | fraction) < 0 || end - start - 1 > Numerics.MAX_NARROW_PRECISION
        ? -1
        : whole * Numerics.powerOfTen(end - point - 1) + fraction;
  }

  /// Writes a number that is not negative, with zeros before it up to the width.
  public static void appendPadded(ByteBuilder out, long magnitude, int width) {
    int length = Math.max(Numerics.digitCount(magnitude), width);
    if (length <= Long.BYTES) {
      out.appendWord(wordOf((int) magnitude) >>> -Byte.SIZE * length, length);
    } else {
      appendPadded(out, magnitude / EIGHT_DIGITS, length - Long.BYTES);
      out.appendWord(wordOf((int) (magnitude % EIGHT_DIGITS)), Long.BYTES);
    }
  }

  static void appendDecimal(ByteBuilder out, long unscaled, int scale) {
    if (unscaled == Long.MIN_VALUE) {
      out.append(BigDecimal.valueOf(unscaled, scale).toPlainString());
      return;
    }
    if (unscaled < 0) {
      out.append('-');
    }
    long magnitude = Math.abs(unscaled);
    if (scale > 0 && scale < Long.BYTES && magnitude < EIGHT_DIGITS) {
      long word = wordOf((int) magnitude);
      int length = Math.max(Numerics.digitCount(magnitude), scale + 1);
      out.appendWord(word >>> -Byte.SIZE * length, length - scale);
      out.appendWord(word >>> -Byte.SIZE * scale << Byte.SIZE | '.', scale + 1);
      return;
    }
    appendPadded(out, magnitude, scale + 1);
    if (scale > 0) {
      int point = out.length() - scale;
      out.append('0');
      System.arraycopy(out.bytes(), point, out.bytes(), point + 1, scale);
      out.bytes()[point] = '.';
    }
  }

  /// Writes `HH:MM:SS`, and as much of a fraction as it takes.
  static void appendClock(ByteBuilder out, long hours, long microsOfHour) {
    appendPadded(out, hours, 2);
    out.append(':');
    appendPadded(out, microsOfHour / Dates.MICROS_PER_MINUTE, 2);
    out.append(':');
    appendPadded(out, microsOfHour / Dates.MICROS_PER_SECOND % 60, 2);
    long fraction = microsOfHour % Dates.MICROS_PER_SECOND;
    if (fraction != 0) {
      out.append('.');
      appendPadded(out, fraction, 6);
      while (out.bytes()[out.length() - 1] == '0') {
        out.setLength(out.length() - 1);
      }
    }
  }

  static SluiceException invalid(SqlState state, SqlType type, String text) {
    return new SluiceException(
        state, "invalid input syntax for type " + type.kind().sqlName() + ": " + quoted(text));
  }

  static SluiceException outOfRange(SqlType type, String text) {
    return new SluiceException(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
        "value " + quoted(text) + " is out of range for type " + type);
  }

  public static String quoted(String text) {
    boolean isLong = text.length() > MAX_QUOTED_CHARS;
    return "\"" + (isLong ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text) + "\"";
  }
}
