package io.sluice.exec.function.scalar;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/// Roots, powers and logarithms of numerics. Each leaves its result in the first argument, at the
/// scale that PostgreSQL chooses: about 16 significant digits, and no less than an argument's.
final class DecimalMath {
  private static final MathContext WORKING = new MathContext(64);
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final int MAX_SCALE = 1000;
  private static final int MAX_EXACT_EXPONENT = 200;

  /// Halving an exponent this often makes its series short.
  private static final int HALVINGS = 20;

  private DecimalMath() {}

  static void sqrt(Decimal x) {
    BigDecimal value = x.toBigDecimal();
    FloatFunctions.checkRoot(value.signum());
    finish(x, value.sqrt(WORKING), 2 * x.weight() + 1, value.scale());
  }

  static void exp(Decimal x) {
    raiseE(x, x.toBigDecimal(), x.toBigDecimal().scale());
  }

  static void ln(Decimal x) {
    BigDecimal value = x.toBigDecimal();
    BigDecimal logarithm = logarithm(value);
    finish(x, logarithm, logarithmWeight(value, logarithm), value.scale());
  }

  static void log10(Decimal x) {
    logarithmToBase(x, BigDecimal.TEN, x.toBigDecimal());
  }

  static void log(Decimal base, Decimal x) {
    logarithmToBase(base, base.toBigDecimal(), x.toBigDecimal());
  }

  static void power(Decimal x, Decimal y) {
    BigDecimal base = x.toBigDecimal();
    BigDecimal exponent = y.toBigDecimal();
    boolean isWhole = exponent.stripTrailingZeros().scale() <= 0;
    FloatFunctions.checkPower(base.signum(), exponent.signum(), isWhole);
    int minScale = Math.max(base.scale(), exponent.scale());
    if (base.signum() == 0) {
      finish(x, exponent.signum() == 0 ? BigDecimal.ONE : BigDecimal.ZERO, 0, minScale);
    } else if (isWhole
        && exponent.abs().compareTo(BigDecimal.valueOf(MAX_EXACT_EXPONENT)) <= 0
        && base.scale() <= Numerics.MAX_PRECISION) {
      int count = exponent.intValue();
      int weight = (int) (count * Math.log10(base.abs().doubleValue()));
      finish(x, base.pow(count, WORKING), weight, minScale);
    } else {
      raiseE(x, logarithm(base.abs()).multiply(exponent, WORKING), minScale);
      if (base.signum() < 0 && exponent.toBigInteger().testBit(0)) {
        x.negate();
      }
    }
  }

  private static void raiseE(Decimal result, BigDecimal exponent, int minScale) {
    double weight = exponent.doubleValue() / Math.log(10);
    if (weight > Numerics.MAX_PRECISION) {
      throw Numerics.overflow(SqlType.NUMERIC);
    }
    if (weight < -MAX_SCALE - 1) {
      finish(result, BigDecimal.ZERO, -MAX_SCALE, minScale);
    } else {
      finish(result, exponential(exponent), (int) weight, minScale);
    }
  }

  private static void logarithmToBase(Decimal result, BigDecimal base, BigDecimal value) {
    BigDecimal ofBase = logarithm(base);
    BigDecimal ofValue = logarithm(value);
    if (ofBase.signum() == 0) {
      throw IntegerFunctions.divisionByZero();
    }
    finish(
        result,
        ofValue.divide(ofBase, WORKING),
        logarithmWeight(value, ofValue) - logarithmWeight(base, ofBase),
        Math.max(base.scale(), value.scale()));
  }

  /// @param weight an estimate of the result's decimal exponent
  private static void finish(Decimal result, BigDecimal value, int weight, int minScale) {
    int scale = Math.min(Math.max(SIGNIFICANT_DIGITS - weight, minScale), MAX_SCALE);
    result.setInexact(value.setScale(scale, RoundingMode.HALF_UP));
  }

  private static int logarithmWeight(BigDecimal value, BigDecimal logarithm) {
    BigDecimal excess = value.subtract(BigDecimal.ONE);
    if (excess.abs().compareTo(new BigDecimal("0.1")) > 0) {
      return (int) Math.log10(logarithm.abs().doubleValue());
    }
    return excess.signum() == 0 ? 0 : excess.precision() - excess.scale() - 1;
  }

  private static BigDecimal exponential(BigDecimal exponent) {
    BigDecimal small = exponent.divide(BigDecimal.valueOf(1L << HALVINGS), WORKING);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = BigDecimal.ONE;
    for (int n = 1; term.signum() != 0 && term.scale() - term.precision() < 64; n++) {
      term = term.multiply(small).divide(BigDecimal.valueOf(n), WORKING);
      sum = sum.add(term, WORKING);
    }
    return sum.pow(1 << HALVINGS, WORKING);
  }

  /// Halley's method triples the correct digits of a `double` estimate at each step.
  private static BigDecimal logarithm(BigDecimal value) {
    FloatFunctions.checkLogarithm(value.signum());
    if (value.compareTo(BigDecimal.ONE) == 0) {
      return BigDecimal.ZERO;
    }
    BigDecimal estimate =
        BigDecimal.valueOf(
            Math.log(value.unscaledValue().doubleValue()) - value.scale() * Math.log(10));
    for (int step = 0; step < 2; step++) {
      BigDecimal power = exponential(estimate);
      BigDecimal error = value.subtract(power).divide(value.add(power), WORKING);
      estimate = estimate.add(error.multiply(BigDecimal.TWO), WORKING);
    }
    return estimate;
  }
}
