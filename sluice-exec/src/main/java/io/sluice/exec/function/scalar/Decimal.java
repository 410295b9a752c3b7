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
import org.jspecify.annotations.Nullable;

/// A register for one numeric of up to 38 digits, reused from row to row. It computes in 128 bits
/// where it can, and through `BigDecimal` otherwise.
final class Decimal {
  /// Any number of this many bits has at most 38 digits.
  private static final int SAFE_BITS = 126;

  private static final int STEP = Numerics.MAX_NARROW_PRECISION;
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final int MAX_QUOTIENT_SCALE = 1000;

  /// So many digits of a quotient a `double` estimates to within one.
  private static final int QUOTIENT_STEP = 14;

  private static final Decimal[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, Numerics.MAX_PRECISION)
          .mapToObj(Decimal::powerOfTen)
          .toArray(Decimal[]::new);

  private long low;
  private long high;
  private int scale;
  private @Nullable Decimal spare;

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

  int signum() {
    return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
  }

  void toSign() {
    setUnscaled(signum());
    scale = 0;
  }

  void negate() {
    high = low == 0 ? -high : ~high;
    low = -low;
  }

  void abs() {
    if (high < 0) {
      negate();
    }
  }

  /// May raise either operand's scale.
  int compare(Decimal other) {
    if (!align(other)) {
      return toBigDecimal().compareTo(other.toBigDecimal());
    }
    return compareUnscaled(other);
  }

  private int compareUnscaled(Decimal other) {
    return high != other.high
        ? Long.compare(high, other.high)
        : Long.compareUnsigned(low, other.low);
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
      divideDigitwise(divisor, shift);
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
      return magnitude().takeQuotient(1, POWERS_OF_TEN[-shift]);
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

  /// Long division of this times `10^shift`.
  private void divideDigitwise(Decimal divisor, int shift) {
    boolean isNegative = (high ^ divisor.high) < 0;
    Decimal by = divisor.magnitude();
    Decimal rest = magnitude();
    if (rest.isSmall() && by.isSmall()) {
      setUnscaled(rest.low / by.low);
      rest.low -= low * by.low;
    } else {
      setUnscaled(rest.takeQuotient(1, by));
    }
    for (int left = shift; left > 0; left -= QUOTIENT_STEP) {
      long factor = Numerics.powerOfTen(Math.min(left, QUOTIENT_STEP));
      multiplyUnchecked(factor, 0);
      addUnchecked(rest.signum() == 0 ? 0 : rest.takeQuotient(factor, by), 0);
    }
    if (rest.signum() != 0) {
      inexact = Numerics.INEXACT;
      rest.addUnchecked(rest.low, rest.high);
      addUnchecked(rest.compareUnscaled(by) >= 0 ? 1 : 0, 0);
    }
    if (isNegative) {
      negate();
    }
  }

  /// Divides this times the factor, and keeps the remainder. Nothing is negative. The product may
  /// wrap around, since the remainder fits.
  private long takeQuotient(long factor, Decimal divisor) {
    long quotient = (long) (roughly() * (double) factor / divisor.roughly());
    multiplyUnchecked(factor, 0);
    subtractUnchecked(
        quotient * divisor.low,
        Math.unsignedMultiplyHigh(quotient, divisor.low) + quotient * divisor.high);
    if (high < 0) {
      addUnchecked(divisor.low, divisor.high);
      return quotient - 1;
    }
    if (compareUnscaled(divisor) >= 0) {
      subtractUnchecked(divisor.low, divisor.high);
      return quotient + 1;
    }
    return quotient;
  }

  private double roughly() {
    return (double) high * 0x1p64 + (double) (low >>> 1) * 2 + (double) (low & 1);
  }

  private void addUnchecked(long otherLow, long otherHigh) {
    low += otherLow;
    high += otherHigh + (Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0);
  }

  private void subtractUnchecked(long otherLow, long otherHigh) {
    addUnchecked(-otherLow, otherLow == 0 ? -otherHigh : ~otherHigh);
  }

  private boolean align(Decimal other) {
    return tryRaiseScale(other.scale) && other.tryRaiseScale(scale);
  }

  /// The value stays the same, even on failure.
  private boolean tryRaiseScale(int newScale) {
    while (scale < newScale) {
      int step = Math.min(newScale - scale, STEP);
      if (!tryMultiply(Numerics.powerOfTen(step), 0)) {
        return false;
      }
      scale += step;
    }
    return true;
  }

  private boolean tryMultiply(long otherLow, long otherHigh) {
    if (bitLength() + Numerics.bitLength(otherLow, otherHigh) > SAFE_BITS) {
      return false;
    }
    multiplyUnchecked(otherLow, otherHigh);
    return true;
  }

  private void multiplyUnchecked(long otherLow, long otherHigh) {
    high = Math.unsignedMultiplyHigh(low, otherLow) + high * otherLow + low * otherHigh;
    low *= otherLow;
  }

  private void setUnscaled(long value) {
    low = value;
    high = value >> 63;
  }

  /// Whether the value and its negation both fit in a `long`.
  private boolean isSmall() {
    return Numerics.fitsLong(low, high) && low != Long.MIN_VALUE;
  }

  private boolean hasAtMost(int precision) {
    // A digit holds a little more than 3.3 bits.
    return bitLength() * 10 <= precision * 33 || digits() <= precision;
  }

  private int digits() {
    if (isSmall()) {
      return Numerics.digitCount(Math.abs(low));
    }
    Decimal magnitude = magnitude();
    int atLeast = magnitude.bitLength() * 1233 >> 12;
    return atLeast + (magnitude.compareUnscaled(POWERS_OF_TEN[atLeast]) >= 0 ? 1 : 0);
  }

  /// Good until the next call.
  private Decimal magnitude() {
    Decimal copy = spare == null ? new Decimal() : spare;
    spare = copy;
    copy.low = low;
    copy.high = high;
    copy.abs();
    return copy;
  }

  private static Decimal powerOfTen(int exponent) {
    Decimal power = new Decimal();
    power.setUnscaled(1);
    for (int i = 0; i < exponent; i++) {
      power.multiplyUnchecked(10, 0);
    }
    return power;
  }

  private int bitLength() {
    return Numerics.bitLength(low, high);
  }
}
