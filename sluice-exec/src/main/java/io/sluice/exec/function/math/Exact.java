package io.sluice.exec.function.math;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.scalar.IntegerFunctions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/// Functions of integers and numerics whose results are exact.
final class Exact {
  /// The last factorial within 38 digits.
  private static final int MAX_FACTORIAL = 33;

  private Exact() {}

  static long gcd(long a, long b) {
    while (b != 0) {
      long rest = a % b;
      a = b;
      b = rest;
    }
    return magnitude(a);
  }

  static long lcm(long a, long b) {
    if (a == 0 || b == 0) {
      return 0;
    }
    long factor = a / gcd(a, b);
    if (Math.multiplyHigh(factor, b) != factor * b >> 63) {
      throw IntegerFunctions.outOfRange(TypeKind.BIGINT);
    }
    return magnitude(factor * b);
  }

  static BigDecimal gcd(BigDecimal a, BigDecimal b) {
    int scale = Math.max(a.scale(), b.scale());
    return new BigDecimal(unscaled(a, scale).gcd(unscaled(b, scale)), scale);
  }

  static BigDecimal lcm(BigDecimal a, BigDecimal b) {
    BigDecimal divisor = gcd(a, b);
    return divisor.signum() == 0
        ? divisor
        : quotient(a, divisor)
            .multiply(b)
            .abs()
            .setScale(divisor.scale(), RoundingMode.UNNECESSARY);
  }

  static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw IntegerFunctions.divisionByZero();
    }
    return dividend.divide(divisor, 0, RoundingMode.DOWN);
  }

  static BigDecimal factorial(long number) {
    if (number < 0) {
      throw new SluiceException(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "factorial of a negative number is undefined");
    } else if (number > MAX_FACTORIAL) {
      throw Numerics.overflow(SqlType.NUMERIC);
    }
    return LongStream.rangeClosed(2, number)
        .mapToObj(BigDecimal::valueOf)
        .reduce(BigDecimal.ONE, BigDecimal::multiply);
  }

  static BigDecimal trim(BigDecimal value) {
    return value.setScale(
        Math.max(value.stripTrailingZeros().scale(), 0), RoundingMode.UNNECESSARY);
  }

  /// Both bounds can come up.
  static long random(long min, long max) {
    checkOrder(Long.compare(min, max));
    ThreadLocalRandom random = ThreadLocalRandom.current();
    if (max < Long.MAX_VALUE) {
      return random.nextLong(min, max + 1);
    }
    return min > Long.MIN_VALUE ? random.nextLong(min - 1, max) + 1 : random.nextLong();
  }

  static BigDecimal random(BigDecimal min, BigDecimal max) {
    checkOrder(min.compareTo(max));
    BigDecimal width = max.subtract(min);
    BigInteger steps;
    do {
      steps = new BigInteger(width.unscaledValue().bitLength(), ThreadLocalRandom.current());
    } while (steps.compareTo(width.unscaledValue()) > 0);
    return min.add(new BigDecimal(steps, width.scale()));
  }

  private static void checkOrder(int comparison) {
    if (comparison > 0) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "lower bound must be less than or equal to upper bound");
    }
  }

  private static BigInteger unscaled(BigDecimal value, int scale) {
    return value.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
  }

  private static long magnitude(long value) {
    if (value == Long.MIN_VALUE) {
      throw IntegerFunctions.outOfRange(TypeKind.BIGINT);
    }
    return Math.abs(value);
  }
}
