package io.sluice.sql.type;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Position;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Types numbers as they are written, and finds the narrower types that hold a literal exactly.
public final class Literals {
  private static final int MAX_LONG_DIGITS = 18;
  private static final int MAX_NUMERAL_LENGTH = 2_000;

  private Literals() {}

  public static Expr numeral(String numeral, int offset) {
    if (numeral.length() > MAX_NUMERAL_LENGTH) {
      throw Numerics.overflow(SqlType.NUMERIC).at(offset);
    }
    String text = numeral.replace("_", "");
    int start = text.startsWith("-") ? 1 : 0;
    if (text.length() - start <= MAX_LONG_DIGITS && isDigits(text, start)) {
      return integer(Long.parseLong(text));
    }
    int radix = radix(text, start);
    if (radix == 10 && !isDigits(text, start)) {
      try {
        return decimal(new BigDecimal(text), offset);
      } catch (NumberFormatException hugeExponent) {
        throw Numerics.overflow(SqlType.NUMERIC).causedBy(hugeExponent).at(offset);
      }
    }
    BigInteger magnitude = new BigInteger(text.substring(radix == 10 ? start : start + 2), radix);
    BigInteger value = start == 0 ? magnitude : magnitude.negate();
    return value.bitLength() < Long.SIZE
        ? integer(value.longValue())
        : decimal(new BigDecimal(value), offset);
  }

  private static boolean isDigits(String text, int start) {
    for (int i = start; i < text.length(); i++) {
      if (!Character.isDigit(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static int radix(String text, int start) {
    return switch (text.length() > start + 2 ? text.charAt(start + 1) : ' ') {
      case 'x', 'X' -> 16;
      case 'o', 'O' -> 8;
      case 'b', 'B' -> 2;
      default -> 10;
    };
  }

  private static Expr.Literal integer(long value) {
    return new Expr.Literal(value == (int) value ? SqlType.INTEGER : SqlType.BIGINT, value);
  }

  /// A number of more digits than `numeric` has, such as `1e300`, stays a cast from its text. That
  /// overflows when it runs, unless [Casts] has read the text as a float first.
  private static Expr decimal(BigDecimal value, int offset) {
    return digits(value) <= Numerics.MAX_PRECISION
        ? tightest(value)
        : new Expr.Cast(
            new Expr.Literal(SqlType.TEXT, value.toString()),
            SqlType.NUMERIC,
            false,
            new Position(offset));
  }

  private static long digits(BigDecimal value) {
    long integerDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    return Math.max(Math.max(integerDigits, 0) + Math.max(value.scale(), 0), 1);
  }

  /// A number as the smallest fixed numeric that holds it. Anything else stays as it is.
  static Expr tighten(Expr expr) {
    BigDecimal value = expr instanceof Expr.Literal literal ? exactNumber(literal) : null;
    return value == null || digits(value) > Numerics.MAX_PRECISION ? expr : tightest(value);
  }

  private static Expr.Literal tightest(BigDecimal value) {
    int scale = Math.max(value.scale(), 0);
    return new Expr.Literal(SqlType.numeric((int) digits(value), scale), value.setScale(scale));
  }

  /// The value of an integer or a numeric.
  static @Nullable BigDecimal exactNumber(Expr.Literal literal) {
    return switch (literal.value()) {
      case Long whole when literal.type().kind().isInteger() -> BigDecimal.valueOf(whole);
      case BigDecimal decimal -> decimal;
      case null, default -> null;
    };
  }

  /// The same value in another type of its category, if that type holds it exactly. Times are taken
  /// to be in UTC.
  static Optional<Expr.Literal> exactly(Expr.Literal literal, SqlType type) {
    Object value = literal.value();
    if (value == null) {
      return Optional.of(new Expr.Literal(type, null));
    }
    BigDecimal number = exactNumber(literal);
    TypeKind from = literal.type().kind();
    if (from.holdsOid() || type.kind().holdsOid() || type.kind().cutsText()) {
      return Optional.of(literal).filter(_ -> from == type.kind());
    }
    Object held =
        switch (value) {
          case String text when from.isString() -> exactString(text, literal.type(), type);
          case Double real ->
              type.kind() == TypeKind.DOUBLE
                      || (type.kind() == TypeKind.REAL && real.floatValue() == real)
                  ? real
                  : null;
          case Long time when number == null -> exactTime(time, from, type);
          default ->
              number != null
                  ? exactNumber(number, type)
                  : literal.type().equals(type) ? value : null;
        };
    return Optional.ofNullable(held).map(boxed -> new Expr.Literal(type, boxed));
  }

  /// A `char` loses its padding, but for a cast to a `char` of any length, which spells it out.
  private static @Nullable String exactString(String text, SqlType from, SqlType to) {
    int end = text.length();
    while (from.kind() == TypeKind.CHAR && end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    if (to.kind() == TypeKind.CHAR && to.precision() == 0) {
      return from.kind() == TypeKind.CHAR && from.precision() > 0 ? null : text;
    }
    String held = text.substring(0, end);
    boolean fits = to.precision() == 0 || held.codePointCount(0, end) <= to.precision();
    return fits && !(to.kind() == TypeKind.CHAR && held.endsWith(" ")) ? held : null;
  }

  private static @Nullable Long exactTime(long time, TypeKind from, SqlType type) {
    TypeKind to = type.kind();
    if ((from == TypeKind.TIME) != (to == TypeKind.TIME)
        || (type.precision() > 0
            && time % Numerics.powerOfTen(TypeNames.MICROSECOND_DIGITS - type.scale()) != 0)) {
      return null;
    }
    if ((from == TypeKind.DATE) == (to == TypeKind.DATE)) {
      return time;
    }
    return to == TypeKind.DATE
            && (time % Interval.MICROS_PER_DAY == 0 || !Dates.isFiniteTimestamp(time))
        ? Dates.toDate(time)
        : null;
  }

  private static @Nullable Object exactNumber(BigDecimal number, SqlType type) {
    if (type.isVariableNumeric()) {
      return number;
    }
    if (type.kind().isFloat()) {
      double rounded = type.kind() == TypeKind.REAL ? number.floatValue() : number.doubleValue();
      return new BigDecimal(rounded).compareTo(number) == 0 ? rounded : null;
    }
    if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
      return null;
    }
    BigDecimal scaled = number.setScale(type.scale());
    if (type.isFixedNumeric()) {
      return scaled.precision() <= type.precision() ? scaled : null;
    }
    int bits =
        switch (type.kind()) {
          case SMALLINT -> Short.SIZE;
          case INTEGER -> Integer.SIZE;
          default -> Long.SIZE;
        };
    return scaled.unscaledValue().bitLength() < bits ? scaled.longValue() : null;
  }
}
