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
    long value = 0;
    for (int i = start; i < end; i++) {
      if (!isDigit(utf8[i])) {
        return -1;
      }
      value = value * 10 + (utf8[i] - '0');
    }
    return value;
  }

  /// The index of the decimal point, or `end`.
  static int point(byte[] utf8, int start, int end) {
    int point = start;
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
    byte[] bytes = out.reserve(length);
    int start = out.length();
    for (int i = start + length - 1; i >= start; i--) {
      long rest = magnitude / 10;
      bytes[i] = (byte) ('0' + (magnitude - rest * 10));
      magnitude = rest;
    }
    out.setLength(start + length);
  }

  static void appendDecimal(ByteBuilder out, long unscaled, int scale) {
    if (unscaled == Long.MIN_VALUE) {
      out.append(BigDecimal.valueOf(unscaled, scale).toPlainString());
      return;
    }
    if (unscaled < 0) {
      out.append('-');
    }
    appendPadded(out, Math.abs(unscaled), scale + 1);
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
