package io.sluice.data.text;

import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// All spellings of exact numbers: with underscores, in other bases and with exponents.
final class NumberSyntax {
  /// Reading digits takes quadratic time, and no number that fits needs as many.
  private static final int MAX_CHARS = 20_000;

  private static final String DIGITS = "\\d(?:_?\\d)*+";
  private static final Pattern INTEGER =
      Pattern.compile(
          "([+-]?)(?:0x((?:_?[\\da-f])++)|0o((?:_?[0-7])++)|0b((?:_?[01])++)|(" + DIGITS + "))",
          Pattern.CASE_INSENSITIVE);
  private static final int[] RADIXES = {16, 8, 2, 10};
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:D(?:\\.(?:D)?)?|\\.D)(?:[eE][+-]?D)?".replace("D", DIGITS));

  private NumberSyntax() {}

  /// Null if the text is no integer.
  static @Nullable BigInteger integer(String text, SqlType type) {
    Matcher matcher = INTEGER.matcher(text);
    if (!matcher.matches()) {
      return null;
    }
    int form = 0;
    while (matcher.group(form + 2) == null) {
      form++;
    }
    return new BigInteger(plain(matcher.group(1) + matcher.group(form + 2), type), RADIXES[form]);
  }

  /// Null if the text is no number.
  static @Nullable BigDecimal decimal(String text, SqlType type) {
    if (!DECIMAL.matcher(text).matches()) {
      BigInteger integer = integer(text, type);
      return integer == null ? null : new BigDecimal(integer);
    }
    try {
      return new BigDecimal(plain(text, type));
    } catch (NumberFormatException hugeExponent) {
      throw Ascii.outOfRange(type, text).causedBy(hugeExponent);
    }
  }

  private static String plain(String digits, SqlType type) {
    if (digits.length() > MAX_CHARS) {
      throw Ascii.outOfRange(type, digits);
    }
    return digits.replace("_", "");
  }
}
