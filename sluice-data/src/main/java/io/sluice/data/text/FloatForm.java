package io.sluice.data.text;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Floats print with the fewest digits that read back as the same value.
final class FloatForm implements TextForm {
  private static final Pattern SYNTAX =
      Pattern.compile(
          "[+-]?+(?:(?<digits>\\d++\\.?+\\d*+|\\.\\d++)(?:e[+-]?\\d++)?|(?<nan>nan)|inf(?:inity)?)",
          Pattern.CASE_INSENSITIVE);

  private final SqlType type;
  private final boolean isReal;

  /// Decimals of so many digits stay distinct as floats.
  private final int safeDigits;

  /// Integers below this are exact.
  private final long exactLimit;

  /// Powers of ten up to this exponent are exact.
  private final int exactExponent;

  FloatForm(SqlType type) {
    this.type = type;
    isReal = type.kind() == TypeKind.REAL;
    safeDigits = isReal ? 6 : 15;
    exactLimit = 1L << (isReal ? Float.PRECISION : Double.PRECISION);
    exactExponent = isReal ? 10 : Numerics.MAX_NARROW_PRECISION;
  }

  @Override
  public SqlType type() {
    return type;
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    int first = start + Ascii.signLength(utf8, start, end);
    int point = Ascii.point(utf8, first, end);
    long digits = Ascii.unscaled(utf8, first, point, end);
    int scale = Math.max(end - point - 1, 0);
    double value;
    if (digits >= 0 && digits < exactLimit && scale <= exactExponent) {
      value = utf8[start] == '-' ? -quotient(digits, scale) : quotient(digits, scale);
    } else {
      value = parseUnusual(Ascii.trimmed(utf8, start, end));
    }
    ((LaneVectorBuilder) out).appendDouble(value);
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    double value = ((LongVector) vector).getDouble(row);
    if (!Double.isFinite(value)) {
      out.append(Double.toString(value));
      return;
    }
    if (Double.doubleToRawLongBits(value) < 0) {
      out.append('-');
    }
    double magnitude = Math.abs(value);
    int scale = safeDigits - Numerics.digitCount((long) Math.min(magnitude, 1e18));
    if (scale >= 0) {
      long digits = Math.round(magnitude * (double) Numerics.powerOfTen(scale));
      if (quotient(digits, scale) == magnitude) {
        append(digits, scale, out);
        return;
      }
    }
    BigDecimal shortest = shortest(magnitude);
    append(shortest.unscaledValue().longValue(), shortest.scale(), out);
  }

  /// Correctly rounded, because both operands are exact.
  private double quotient(long digits, int scale) {
    double quotient = (double) digits / (double) Numerics.powerOfTen(scale);
    return isReal ? (float) quotient : quotient;
  }

  private double parseUnusual(String text) {
    Matcher matcher = SYNTAX.matcher(text);
    if (!matcher.matches()) {
      throw Ascii.invalid(SqlState.INVALID_TEXT_REPRESENTATION, type, text);
    }
    if (matcher.start("digits") < 0) {
      double infinity = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      return matcher.start("nan") < 0 ? infinity : Double.NaN;
    }
    double value = isReal ? Float.parseFloat(text) : Double.parseDouble(text);
    if (Double.isInfinite(value)
        || value == 0 && matcher.group("digits").chars().anyMatch(digit -> digit > '0')) {
      throw Ascii.outOfRange(type, text);
    }
    return value;
  }

  /// Java's digits are PostgreSQL's, except that Java prints two where one would do, and accepts a
  /// decimal halfway between two floats. Only very small and large values meet those cases.
  private BigDecimal shortest(double magnitude) {
    if (magnitude < (double) exactLimit && magnitude >= Float.MIN_NORMAL) {
      return new BigDecimal(
          isReal ? Float.toString((float) magnitude) : Double.toString(magnitude));
    }
    BigDecimal exact = new BigDecimal(magnitude);
    double gapAbove = isReal ? Math.ulp((float) magnitude) : Math.ulp(magnitude);
    double previous = isReal ? Math.nextDown((float) magnitude) : Math.nextDown(magnitude);
    BigDecimal half = new BigDecimal("0.5");
    BigDecimal above = exact.add(new BigDecimal(gapAbove).multiply(half));
    BigDecimal below = exact.add(new BigDecimal(previous)).multiply(half);
    for (int digits = 1; ; digits++) {
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal candidate = exact.round(new MathContext(digits, mode));
        if (candidate.compareTo(below) > 0 && candidate.compareTo(above) < 0) {
          return candidate;
        }
      }
    }
  }

  private void append(long digits, int scale, ByteBuilder out) {
    if (digits == 0) {
      out.append('0');
      return;
    }
    while (digits % 10 == 0) {
      digits /= 10;
      scale--;
    }
    int count = Numerics.digitCount(digits);
    int exponent = count - 1 - scale;
    if (exponent < -4 || exponent >= safeDigits) {
      Ascii.appendDecimal(out, digits, count - 1);
      out.append('e');
      out.append(exponent < 0 ? '-' : '+');
      Ascii.appendPadded(out, Math.abs(exponent), 2);
    } else {
      Ascii.appendDecimal(
          out, digits * Numerics.powerOfTen(Math.max(-scale, 0)), Math.max(scale, 0));
    }
  }
}
