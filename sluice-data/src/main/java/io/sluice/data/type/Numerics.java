package io.sluice.data.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/// How `numeric` values lie in lanes.
///
/// A fixed numeric is its unscaled value. Up to 18 digits that is one lane. Beyond, each vector has
/// either one lane, when its values happen to fit, or the low and high halves of 128 bits. A
/// variable numeric always has those halves and a third lane with the scale and [#INEXACT].
public final class Numerics {
  public static final int MAX_PRECISION = 38;
  public static final int MAX_NARROW_PRECISION = 18;

  /// The most fraction digits of a variable numeric, as in PostgreSQL.
  public static final int MAX_SCALE = 16_383;

  /// Marks a rounded quotient, and whatever is computed from one, in the scale lane.
  public static final long INEXACT = 1L << 32;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_NARROW_PRECISION + 1).toArray();

  private Numerics() {}

  /// The exponent is at most 18.
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /// The digits of a number that is not negative.
  public static int digitCount(long magnitude) {
    // 1233 / 4096 is just below log10(2), so the guess is right or one too low.
    int guess = (Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233 >> 12;
    return magnitude >= powerOfTen(guess) ? guess + 1 : Math.max(guess, 1);
  }

  /// Without the sign.
  public static int bitLength(long low, long high) {
    long sign = high >> 63;
    return high != sign
        ? 2 * Long.SIZE - Long.numberOfLeadingZeros(high ^ sign)
        : Long.SIZE - Long.numberOfLeadingZeros(low ^ sign);
  }

  public static boolean fitsLong(long low, long high) {
    return high == low >> 63;
  }

  public static BigDecimal toBigDecimal(long low, long high, int scale) {
    if (fitsLong(low, high)) {
      return BigDecimal.valueOf(low, scale);
    }
    byte[] bigEndian = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    return new BigDecimal(new BigInteger(bigEndian), scale);
  }

  public static long highHalf(BigInteger unscaled) {
    return unscaled.shiftRight(64).longValue();
  }

  /// Rounds to a fixed type's scale, half away from zero, and raises 22003 if the digits of the
  /// type do not hold the result.
  public static BigDecimal fit(BigDecimal value, SqlType type) {
    boolean fixed = type.isFixedNumeric();
    int precision = fixed ? type.precision() : MAX_PRECISION;
    int scale = fixed ? type.scale() : Math.max(value.scale(), 0);
    if (scale > MAX_SCALE) {
      throw overflow(type);
    }
    long integerDigits = value.signum() == 0 ? -scale : (long) value.precision() - value.scale();
    // An extreme exponent is settled without computing its power of ten.
    if (integerDigits < -scale - 1L) {
      return BigDecimal.valueOf(0, scale);
    }
    if (integerDigits + scale <= precision) {
      BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
      if (rounded.precision() <= precision) {
        return rounded;
      }
    }
    throw overflow(type);
  }

  public static SluiceException overflow(SqlType type) {
    String room = type.isFixedNumeric() ? type.toString() : MAX_PRECISION + " digits";
    return new SluiceException(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
        "numeric field overflow: the value does not fit in " + room);
  }

  /// The number without zeros at the end of its fraction. Raises 22003 if it would still be
  /// rounded.
  public static BigDecimal exactly(BigDecimal value) {
    BigDecimal stripped = value.stripTrailingZeros();
    BigDecimal whole = stripped.setScale(Math.max(stripped.scale(), 0));
    if (whole.precision() > MAX_PRECISION) {
      throw overflow(SqlType.NUMERIC);
    }
    return whole;
  }

  /// A signed number of 128 bits, to within a unit in the last place.
  public static double roughly(long low, long high) {
    return (double) (high + (low >>> 63)) * 0x1p64 + (double) low;
  }

  /// The high half of a number of 128 bits times an unsigned factor.
  public static long highOfProduct(long low, long high, long factor) {
    return Math.unsignedMultiplyHigh(low, factor) + high * factor;
  }
}
