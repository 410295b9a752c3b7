package io.sluice.exec.function.scalar;

import io.sluice.data.type.Numerics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A register of 128 bits: the digits of a [Decimal] without its point.
sealed class WideInteger permits Decimal {
  /// Any number of this many bits has at most 38 digits.
  static final int SAFE_BITS = 126;

  /// So many digits of a quotient a `double` estimates to within one.
  static final int QUOTIENT_STEP = 14;

  private static final WideInteger[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, Numerics.MAX_PRECISION)
          .mapToObj(WideInteger::powerOfTen)
          .toArray(WideInteger[]::new);

  long low;
  long high;

  private @Nullable WideInteger spare;

  int signum() {
    return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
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

  int compareUnscaled(WideInteger other) {
    return high != other.high
        ? Long.compare(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }

  /// Long division of this times `10^shift`, rounded half up. Returns whether it was exact.
  boolean divideDigitwise(WideInteger divisor, int shift) {
    boolean isNegative = (high ^ divisor.high) < 0;
    WideInteger by = divisor.magnitude();
    WideInteger rest = magnitude();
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
    boolean isExact = rest.signum() == 0;
    if (!isExact) {
      rest.addUnchecked(rest.low, rest.high);
      addUnchecked(rest.compareUnscaled(by) >= 0 ? 1 : 0, 0);
    }
    if (isNegative) {
      negate();
    }
    return isExact;
  }

  /// The magnitude without so many last digits, which must leave few.
  long leadingDigits(int dropped) {
    return magnitude().takeQuotient(1, POWERS_OF_TEN[dropped]);
  }

  /// Divides this times the factor, and keeps the remainder. Nothing is negative. The product may
  /// wrap around, since the remainder fits.
  private long takeQuotient(long factor, WideInteger divisor) {
    long quotient =
        (long)
            (Numerics.roughly(low, high)
                * (double) factor
                / Numerics.roughly(divisor.low, divisor.high));
    multiplyUnchecked(factor, 0);
    subtractUnchecked(
        quotient * divisor.low, Numerics.highOfProduct(divisor.low, divisor.high, quotient));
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

  void addUnchecked(long otherLow, long otherHigh) {
    low += otherLow;
    high += otherHigh + (Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0);
  }

  private void subtractUnchecked(long otherLow, long otherHigh) {
    addUnchecked(-otherLow, otherLow == 0 ? -otherHigh : ~otherHigh);
  }

  boolean tryMultiply(long otherLow, long otherHigh) {
    if (bitLength() + Numerics.bitLength(otherLow, otherHigh) > SAFE_BITS) {
      return false;
    }
    multiplyUnchecked(otherLow, otherHigh);
    return true;
  }

  void multiplyUnchecked(long otherLow, long otherHigh) {
    high = Numerics.highOfProduct(low, high, otherLow) + low * otherHigh;
    low *= otherLow;
  }

  void setUnscaled(long value) {
    low = value;
    high = value >> 63;
  }

  /// Whether the value and its negation both fit in a `long`.
  boolean isSmall() {
    return Numerics.fitsLong(low, high) && low != Long.MIN_VALUE;
  }

  int digits() {
    if (isSmall()) {
      return Numerics.digitCount(Math.abs(low));
    }
    WideInteger magnitude = magnitude();
    int atLeast = magnitude.bitLength() * 1233 >> 12;
    return atLeast + (magnitude.compareUnscaled(POWERS_OF_TEN[atLeast]) >= 0 ? 1 : 0);
  }

  /// Good until the next call.
  private WideInteger magnitude() {
    WideInteger copy = spare == null ? new WideInteger() : spare;
    spare = copy;
    copy.low = low;
    copy.high = high;
    copy.abs();
    return copy;
  }

  private static WideInteger powerOfTen(int exponent) {
    WideInteger power = new WideInteger();
    power.setUnscaled(1);
    for (int i = 0; i < exponent; i++) {
      power.multiplyUnchecked(10, 0);
    }
    return power;
  }

  int bitLength() {
    return Numerics.bitLength(low, high);
  }
}
