package io.sluice.files.guess;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The types that a column of text may be given, best first.
///
/// Each admits fewer spellings than its input function does: only those that lose nothing and mean
/// one thing. So `007`, `+47` and `01/02/2020` stay text.
public enum GuessedType {
  BOOLEAN(TypeKind.BOOLEAN),
  BIGINT(TypeKind.BIGINT),
  DOUBLE(TypeKind.DOUBLE),
  NUMERIC(TypeKind.NUMERIC),
  DATE(TypeKind.DATE),
  TIMESTAMP(TypeKind.TIMESTAMP),
  TIMESTAMPTZ(TypeKind.TIMESTAMPTZ);

  private static final int DIGITS_IN_EVERY_DOUBLE = 15;
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int MINUTE_LENGTH = "2000-01-01 00:00".length();
  private static final int SECOND_LENGTH = "2000-01-01 00:00:00".length();
  private static final int FRACTION_DIGITS = 6;

  private final TypeKind kind;

  GuessedType(TypeKind kind) {
    this.kind = kind;
  }

  public static @Nullable GuessedType of(SqlType type) {
    return Arrays.stream(values()).filter(each -> each.type().equals(type)).findAny().orElse(null);
  }

  /// Whether a field looks like data rather than a name.
  public static boolean isTyped(String field) {
    byte[] bytes = field.getBytes(StandardCharsets.UTF_8);
    return bytes.length > 0
        && !Character.isLetter(bytes[0])
        && Arrays.stream(values()).anyMatch(each -> each.admits(bytes, 0, bytes.length));
  }

  public SqlType type() {
    return SqlType.of(kind);
  }

  /// Checks the spelling of a value that is trimmed and not empty. Parsing may still fail.
  public boolean admits(byte[] bytes, int start, int end) {
    return switch (this) {
      case BOOLEAN -> isBoolean(bytes, start, end);
      case BIGINT -> endOfInteger(bytes, start, end) == end;
      case DOUBLE -> isExactDouble(bytes, start, end);
      case NUMERIC ->
          end - start <= Numerics.MAX_PRECISION + 2 && endOfDecimal(bytes, start, end) == end;
      case DATE -> end - start == DATE_LENGTH && startsWithDate(bytes, start, end);
      case TIMESTAMP -> DATE.admits(bytes, start, end) || endOfLocalTime(bytes, start, end) == end;
      case TIMESTAMPTZ -> isZone(bytes, endOfLocalTime(bytes, start, end), end);
    };
  }

  /// Capital T and F are left alone, as they are more often codes.
  private static boolean isBoolean(byte[] bytes, int start, int end) {
    if (end - start == 1) {
      return bytes[start] == 't' || bytes[start] == 'f';
    }
    return spells(bytes, start, end, "true") || spells(bytes, start, end, "false");
  }

  private static boolean isExactDouble(byte[] bytes, int start, int end) {
    int mantissaEnd = endOfDecimal(bytes, start, end);
    if (mantissaEnd < 0) {
      int word = bytes[start] == '-' ? start + 1 : start;
      return spells(bytes, word, end, "nan")
          || spells(bytes, word, end, "inf")
          || spells(bytes, word, end, "infinity");
    }
    if (mantissaEnd < end && !isExponent(bytes, mantissaEnd, end)) {
      return false;
    }
    return mantissaEnd - start <= DIGITS_IN_EVERY_DOUBLE
        || end - start < 64
            && survivesAsDouble(new String(bytes, start, end - start, StandardCharsets.US_ASCII));
  }

  /// Whether the number is a double's shortest spelling, or that double rounded to so many digits.
  private static boolean survivesAsDouble(String text) {
    BigDecimal written = new BigDecimal(text);
    if (written.precision() <= DIGITS_IN_EVERY_DOUBLE) {
      return true;
    }
    double value = written.doubleValue();
    if (Double.isInfinite(value)) {
      return false;
    }
    return BigDecimal.valueOf(value).compareTo(written) == 0
        || written.scale() > 0
            && new BigDecimal(value).round(new MathContext(written.precision())).compareTo(written)
                == 0;
  }

  private static boolean isExponent(byte[] bytes, int start, int end) {
    if ((bytes[start] | 0x20) != 'e' || end - start < 2) {
      return false;
    }
    int digits = bytes[start + 1] == '-' || bytes[start + 1] == '+' ? start + 2 : start + 1;
    return digits < end && end - digits <= 3 && endOfDigits(bytes, digits, end) == end;
  }

  /// The index after a number without leading zeros, or -1.
  private static int endOfInteger(byte[] bytes, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int next = endOfDigits(bytes, first, end);
    return next == first || bytes[first] == '0' && next > first + 1 ? -1 : next;
  }

  private static int endOfDecimal(byte[] bytes, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int point = first + 1 < end && bytes[first] == '.' ? first : endOfInteger(bytes, start, end);
    return point >= 0 && point < end && bytes[point] == '.'
        ? endOfDigits(bytes, point + 1, end)
        : point;
  }

  private static boolean startsWithDate(byte[] bytes, int start, int end) {
    return endOfDigits(bytes, start, end) == start + 4
        && bytes[start + 4] == '-'
        && bytes[start + 7] == '-'
        && endOfDigits(bytes, start + 5, end) == start + 7;
  }

  /// The index after a date and a time that microseconds hold, or -1.
  private static int endOfLocalTime(byte[] bytes, int start, int end) {
    if (end - start < MINUTE_LENGTH
        || !startsWithDate(bytes, start, end)
        || bytes[start + MINUTE_LENGTH - 3] != ':') {
      return -1;
    }
    if (end - start < SECOND_LENGTH || bytes[start + MINUTE_LENGTH] != ':') {
      return start + MINUTE_LENGTH;
    }
    int point = start + SECOND_LENGTH;
    if (point == end || bytes[point] != '.') {
      return point;
    }
    int next = endOfDigits(bytes, point + 1, end);
    for (int digit = point + 1 + FRACTION_DIGITS; digit < next; digit++) {
      if (bytes[digit] != '0') {
        return -1;
      }
    }
    return next;
  }

  private static boolean isZone(byte[] bytes, int start, int end) {
    return start >= 0
        && start < end
        && (bytes[start] == 'Z' || bytes[start] == '+' || bytes[start] == '-');
  }

  static int endOfDigits(byte[] bytes, int start, int end) {
    int next = start;
    while (next < end && (char) (bytes[next] - '0') < 10) {
      next++;
    }
    return next;
  }

  private static boolean spells(byte[] bytes, int start, int end, String word) {
    boolean isSame = end - start == word.length();
    for (int i = 0; isSame && i < word.length(); i++) {
      isSame = (bytes[start + i] | 0x20) == word.charAt(i);
    }
    return isSame;
  }
}
