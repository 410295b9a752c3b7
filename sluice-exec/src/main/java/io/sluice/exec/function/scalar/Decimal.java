package io.sluice.exec.function.scalar;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/// A register for one numeric of up to 38 digits, reused from row to row. It computes in 128 bits
/// where it can, and through `BigDecimal` otherwise.
final class Decimal extends WideInteger {

  private static final int STEP = Numerics.MAX_NARROW_PRECISION;
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final int MAX_QUOTIENT_SCALE = 1000;

  /// What the last digit is worth at each scale.
  private static final double[] UNITS =
      IntStream.rangeClosed(0, Numerics.MAX_PRECISION)
          .mapToDouble(scale -> Math.pow(10, -scale))
          .toArray();

  /// A share of a value that the rounding errors of doubles stay far below.
  private static final double CLEAR_DIFFERENCE = 1e-12;

  private int scale;

  /// [Numerics#INEXACT] or zero.
  private long inexact;

  /// Takes a numeric or an integer.
  void load(SqlType type, Vector vector, int row) {
    long scaleLane = type.scale();
    if (vector instanceof WideVector wide) {
      low = wide.low()[row];
      high = wide.high()[row];
      scaleLane = wide.lanes().length == 3 ? wide.scales()[row] : scaleLane;
    } else {
      setUnscaled(((LongVector) vector).values()[row]);
    }
    scale = (int) scaleLane;
    inexact = scaleLane & Numerics.INEXACT;
  }

  /// Rounds to a fixed type's scale, and raises 22003 if the value does not fit.
  void appendTo(LaneVectorBuilder out, SqlType type) {
    if (type.isFixedNumeric()) {
      round(type.scale(), RoundingMode.HALF_UP);
      if (scale != type.scale() || !hasAtMost(type.precision())) {
        throw Numerics.overflow(type);
      }
    }
    out.appendWide(low, high, scale | inexact);
  }

  /// Drops fraction digits beyond the 38 that fit, if they are zeros or the value is inexact.
  void set(BigDecimal value) {
    int integerDigits = value.signum() == 0 ? 0 : value.precision() - value.scale();
    if (integerDigits > Numerics.MAX_PRECISION) {
      throw Numerics.overflow(SqlType.NUMERIC);
    }
    int room = value.signum() == 0 ? Numerics.MAX_SCALE : Numerics.MAX_PRECISION - integerDigits;
    int newScale = Math.clamp(value.scale(), 0, Math.min(room, Numerics.MAX_SCALE));
    BigDecimal rounded = value.setScale(newScale, RoundingMode.HALF_UP);
    if (inexact == 0 && rounded.compareTo(value) != 0) {
      throw Numerics.overflow(SqlType.NUMERIC);
    }
    if (rounded.precision() > Numerics.MAX_PRECISION) {
      set(rounded);
      return;
    }
    BigInteger unscaled = rounded.unscaledValue();
    low = unscaled.longValue();
    high = Numerics.highHalf(unscaled);
    scale = newScale;
  }

  void setInexact(BigDecimal value) {
    inexact = Numerics.INEXACT;
    set(value);
  }

  BigDecimal toBigDecimal() {
    return Numerics.toBigDecimal(low, high, scale);
  }

  /// Rounds to a whole number, and raises 22003 for the kind if no `long` holds it.
  long toLong(TypeKind kind) {
    round(0, RoundingMode.HALF_UP);
    if (!Numerics.fitsLong(low, high)) {
      throw IntegerFunctions.outOfRange(kind);
    }
    return low;
  }

  double toDouble() {
    return bitLength() <= Double.PRECISION && scale <= STEP
        ? (double) low / (double) Numerics.powerOfTen(scale)
        : toBigDecimal().doubleValue();
  }

  void toSign() {
    setUnscaled(signum());
    scale = 0;
  }

  /// May raise either operand's scale.
  int compare(Decimal other) {
    if (scale != other.scale && Math.max(scale, other.scale) < UNITS.length) {
      double left = Numerics.roughly(low, high) * UNITS[scale];
      double right = Numerics.roughly(other.low, other.high) * UNITS[other.scale];
      if (Math.abs(left - right) > Math.abs(left) * CLEAR_DIFFERENCE) {
        return (int) (Double.doubleToRawLongBits(left - right) >> 63) | 1;
      }
    }
    if (!align(other)) {
      return toBigDecimal().compareTo(other.toBigDecimal());
    }
    return compareUnscaled(other);
  }

  void add(Decimal other) {
    inexact |= other.inexact;
    if (align(other) && Math.max(bitLength(), other.bitLength()) < SAFE_BITS) {
      addUnchecked(other.low, other.high);
    } else {
      set(toBigDecimal().add(other.toBigDecimal()));
    }
  }

  void subtract(Decimal other) {
    other.negate();
    add(other);
  }

  void multiply(Decimal other) {
    inexact |= other.inexact;
    if (scale + other.scale <= Numerics.MAX_SCALE && tryMultiply(other.low, other.high)) {
      scale += other.scale;
    } else {
      set(toBigDecimal().multiply(other.toBigDecimal()));
    }
  }

  void remainder(Decimal divisor) {
    prepareDivision(divisor);
    int resultScale = Math.max(scale, divisor.scale);
    if (align(divisor) && isSmall() && divisor.isSmall()) {
      setUnscaled(low % divisor.low);
    } else {
      BigDecimal remainder = toBigDecimal().remainder(divisor.toBigDecimal());
      set(remainder.setScale(resultScale, RoundingMode.UNNECESSARY));
    }
  }

  /// Gives at least 16 significant digits, by PostgreSQL's estimate in base 10,000.
  void divide(Decimal divisor) {
    prepareDivision(divisor);
    int weight = weight() - divisor.weight() - (leadingGroup() <= divisor.leadingGroup() ? 1 : 0);
    int wanted = Math.max(SIGNIFICANT_DIGITS - 4 * weight, Math.max(scale, divisor.scale));
    int resultScale = Math.min(wanted, MAX_QUOTIENT_SCALE);
    int shift = resultScale - scale + divisor.scale;
    int wholeDigits = digits() - divisor.digits() + 1;
    if ((isSmall() && divisor.isSmall() || wholeDigits <= QUOTIENT_STEP)
        && divisor.bitLength() < SAFE_BITS
        && shift >= 0
        && wholeDigits + shift < Numerics.MAX_PRECISION) {
      inexact |= divideDigitwise(divisor, shift) ? 0 : Numerics.INEXACT;
      scale = resultScale;
      return;
    }
    BigDecimal dividend = toBigDecimal();
    BigDecimal by = divisor.toBigDecimal();
    BigDecimal quotient = dividend.divide(by, resultScale, RoundingMode.HALF_UP);
    if (quotient.multiply(by).compareTo(dividend) != 0) {
      inexact = Numerics.INEXACT;
    }
    set(quotient);
  }

  /// A negative scale rounds to tens, hundreds and so on.
  void round(int newScale, RoundingMode mode) {
    if (newScale >= scale && tryRaiseScale(newScale)) {
      return;
    }
    if (newScale < 0 || newScale >= scale || scale - newScale > STEP || !isSmall()) {
      set(toBigDecimal().setScale(newScale, mode));
      return;
    }
    long unit = Numerics.powerOfTen(scale - newScale);
    long rest = low % unit;
    boolean isAwayFromZero =
        switch (mode) {
          case HALF_UP -> 2 * Math.abs(rest) >= unit;
          case FLOOR -> rest < 0;
          case CEILING -> rest > 0;
          case DOWN -> false;
          default -> throw new IllegalArgumentException(mode.name());
        };
    setUnscaled(low / unit + (isAwayFromZero ? Long.signum(rest) : 0));
    scale = newScale;
  }

  /// The exponent of the leading group of four digits.
  int weight() {
    return signum() == 0 ? 0 : Math.floorDiv(digits() - scale - 1, 4);
  }

  private long leadingGroup() {
    int shift = -scale - 4 * weight();
    if (signum() == 0) {
      return 0;
    }
    if (!isSmall()) {
      return leadingDigits(-shift);
    }
    return shift >= 0
        ? Math.abs(low) * Numerics.powerOfTen(shift)
        : Math.abs(low) / Numerics.powerOfTen(-shift);
  }

  private void prepareDivision(Decimal divisor) {
    if (divisor.signum() == 0) {
      throw IntegerFunctions.divisionByZero();
    }
    inexact |= divisor.inexact;
  }

  private boolean align(Decimal other) {
    return tryRaiseScale(other.scale) && other.tryRaiseScale(scale);
  }

  /// The value stays the same, even on failure.
  private boolean tryRaiseScale(int newScale) {
    while (scale < newScale) {
      int step = Math.min(newScale - scale, STEP);
      if (isSmall()) {
        multiplyUnchecked(Numerics.powerOfTen(step), 0);
      } else if (!tryMultiply(Numerics.powerOfTen(step), 0)) {
        return false;
      }
      scale += step;
    }
    return true;
  }

  private boolean hasAtMost(int precision) {
    // A digit holds a little more than 3.3 bits.
    return bitLength() * 10 <= precision * 33 || digits() <= precision;
  }
}
