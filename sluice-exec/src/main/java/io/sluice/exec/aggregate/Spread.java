package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/// A variance or a standard deviation.
///
/// @param lostDegrees of freedom: one for a sample, and none for a population
record Spread(int lostDegrees, boolean takesRoot) {
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final int MAX_QUOTIENT_SCALE = 1000;
  private static final int MAX_QUICK_BITS = 120;
  private static final MathContext ALL_DIGITS = new MathContext(Numerics.MAX_PRECISION);

  Method ofFloats() {
    return FloatStatistic.method(
        sums -> sums.n() > lostDegrees,
        sums -> {
          double variance = sums.sxx() / (sums.n() - lostDegrees);
          return takesRoot ? Math.sqrt(variance) : variance;
        });
  }

  /// For integers and numerics.
  Method exactly() {
    return new Method.Folded(
        List.of(Fold.COUNT, Fold.SUM, Fold.SQUARES),
        (_, slots, task) -> states -> compute(states, slots, task.scratch()));
  }

  private Vector compute(Chunk states, List<Slot> slots, Scratch scratch) {
    long[] counts = ((LongVector) states.column(slots.get(0).firstColumn())).values();
    Chunk sums = slots.get(1).columnsOf(states);
    Chunk squares = slots.get(2).columnsOf(states);
    LaneVectorBuilder results = new LaneVectorBuilder(SqlType.NUMERIC, scratch, states.rowCount());
    for (int row = 0; row < states.rowCount(); row++) {
      if (counts[row] <= lostDegrees) {
        results.appendNull();
        continue;
      }
      BigDecimal count = BigDecimal.valueOf(counts[row]);
      BigDecimal sum = slots.get(1).exactTotal(sums, row);
      append(
          count.multiply(slots.get(2).exactTotal(squares, row)).subtract(sum.multiply(sum)),
          count.multiply(BigDecimal.valueOf(counts[row] - lostDegrees)),
          results);
    }
    return results.build();
  }

  private void append(BigDecimal dividend, BigDecimal divisor, LaneVectorBuilder results) {
    if (dividend.signum() == 0) {
      results.appendWide(0, 0, 0);
      return;
    }
    BigDecimal variance =
        dividend.divide(divisor, quotientScale(dividend, divisor), RoundingMode.HALF_UP);
    BigDecimal result = takesRoot ? squareRoot(variance) : variance;
    BigDecimal fitted = Numerics.fit(result.round(ALL_DIGITS), SqlType.NUMERIC);
    BigInteger unscaled = fitted.unscaledValue();
    results.appendWide(
        unscaled.longValue(), Numerics.highHalf(unscaled), fitted.scale() | Numerics.INEXACT);
  }

  /// That of numeric division, whose own operands could not have this many digits.
  private static int quotientScale(BigDecimal dividend, BigDecimal divisor) {
    int weight = weight(dividend) - weight(divisor);
    weight -= leadingGroup(dividend) <= leadingGroup(divisor) ? 1 : 0;
    return Math.min(
        Math.max(SIGNIFICANT_DIGITS - 4 * weight, dividend.scale()), MAX_QUOTIENT_SCALE);
  }

  /// The exponent of the leading group of four digits.
  private static int weight(BigDecimal value) {
    return Math.floorDiv(value.precision() - value.scale() - 1, 4);
  }

  private static int leadingGroup(BigDecimal value) {
    return value.scaleByPowerOfTen(-4 * weight(value)).intValue();
  }

  /// Rounded to the value's own scale.
  private static BigDecimal squareRoot(BigDecimal value) {
    BigInteger square = value.setScale(2 * value.scale()).unscaledValue();
    if (square.bitLength() <= MAX_QUICK_BITS) {
      return BigDecimal.valueOf(
          squareRoot(square.longValue(), Numerics.highHalf(square)), value.scale());
    }
    BigInteger twiceRoot = square.shiftLeft(2).sqrt();
    return new BigDecimal(twiceRoot.add(BigInteger.ONE).shiftRight(1), value.scale());
  }

  /// The nearest whole root of 128 bits: the float's, a step of Newton's, and then single steps.
  static long squareRoot(long low, long high) {
    long root = Math.max(1, (long) Math.sqrt(Numerics.roughly(low, high)));
    long restLow = low - root * root;
    long borrow = Long.compareUnsigned(low, root * root) < 0 ? 1 : 0;
    double rest = Numerics.roughly(restLow, high - Math.multiplyHigh(root, root) - borrow);
    root += Math.round(rest / (2.0 * (double) root));
    // What is left now fits 64 bits.
    while (low - root * root > root) {
      root++;
    }
    while (root > 0 && low - root * root <= -root) {
      root--;
    }
    return root;
  }
}
