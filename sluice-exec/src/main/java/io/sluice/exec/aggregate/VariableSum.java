package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Map;

/// Sums of variable numerics. They stay exact until the total, so the order of rows cannot matter:
/// what does not fit 38 digits is set aside, and travels as text in the state's second column.
final class VariableSum extends Accumulator {
  /// A map's entry with its key and a number of some 40 digits.
  private static final long BYTES_PER_EXCESS = 176;

  private long[] lows = {};
  private long[] highs = {};
  private long[] scales = {};
  private final Map<Integer, BigDecimal> excessOfGroups = new HashMap<>();

  VariableSum(Slot slot, Lease lease) {
    super(slot, lease);
  }

  @Override
  void addGroups(int from) {
    lows = extend(lows, from, 0);
    highs = extend(highs, from, 0);
    scales = extend(scales, from, 0);
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    WideVector values = (WideVector) states.column(0);
    TextVector excess = (TextVector) states.column(1);
    for (int row = 0; row < states.rowCount(); row++) {
      int group = groups.ids()[row];
      if (!addSmall(group, values, row)) {
        addLarge(group, Values.getNumeric(SqlType.NUMERIC, values, row));
      }
      scales[group] |= values.scales()[row] & Numerics.INEXACT;
      if (!excess.isNull(row)) {
        excessOfGroups.merge(group, new BigDecimal(excess.getString(row)), BigDecimal::add);
      }
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    VectorBuilder excess = VectorBuilder.of(SqlType.TEXT, allocator, count);
    for (int group = from; group < from + count; group++) {
      BigDecimal amount = excessOfGroups.get(group);
      excess.appendValue(amount == null ? null : amount.toString());
    }
    Vector sums = new WideVector(new long[][] {lows, highs, scales}, null);
    return new Vector[] {sums.copy(from, count, allocator), excess.build()};
  }

  /// The sums that these states stand for.
  static Vector total(Chunk states, Allocator allocator) {
    WideVector sums = (WideVector) states.column(0).copy(0, states.rowCount(), allocator);
    for (int row = 0; row < states.rowCount(); row++) {
      if (!states.column(1).isNull(row)) {
        BigDecimal total = fit(exactTotal(states, row), sums.scales()[row]);
        store(total, sums.low(), sums.high(), sums.scales(), row);
      }
    }
    return sums;
  }

  /// One state's sum, however large.
  static BigDecimal exactTotal(Chunk states, int row) {
    BigDecimal sum = Values.getNumeric(SqlType.NUMERIC, states.column(0), row);
    TextVector excess = (TextVector) states.column(1);
    return excess.isNull(row) ? sum : sum.add(new BigDecimal(excess.getString(row)));
  }

  @Override
  long heapBytes() {
    return excessOfGroups.size() * BYTES_PER_EXCESS;
  }

  @Override
  void clear() {
    super.clear();
    excessOfGroups.clear();
  }

  /// Fraction digits beyond the 38 that fit may go if they are zeros or the sum is inexact.
  private static BigDecimal fit(BigDecimal exact, long scaleLane) {
    BigDecimal rounded = exact.round(new MathContext(Numerics.MAX_PRECISION));
    boolean mayShed = (scaleLane & Numerics.INEXACT) != 0 || rounded.compareTo(exact) == 0;
    return Numerics.fit(mayShed ? rounded : exact, SqlType.NUMERIC);
  }

  /// Adds a value in 128 bits, if it and the sum are sure to fit at the larger of their scales.
  private boolean addSmall(int group, WideVector values, int row) {
    long low = values.low()[row];
    long high = values.high()[row];
    int scale = (int) values.scales()[row];
    // A sum of zero takes any scale as it is.
    int sumScale =
        (lows[group] | highs[group]) == 0
            ? Math.max(scale, (int) scales[group])
            : (int) scales[group];
    if (Math.abs(sumScale - scale) > Numerics.MAX_NARROW_PRECISION
        || !fitsScaledUp(low, high, sumScale - scale)
        || !fitsScaledUp(lows[group], highs[group], scale - sumScale)) {
      return false;
    }
    int common = Math.max(scale, sumScale);
    if (common > sumScale) {
      long raise = Numerics.powerOfTen(common - sumScale);
      highs[group] = Numerics.highOfProduct(lows[group], highs[group], raise);
      lows[group] *= raise;
    }
    long factor = Numerics.powerOfTen(common - scale);
    high = Numerics.highOfProduct(low, high, factor);
    low *= factor;
    lows[group] += low;
    highs[group] += high + (Long.compareUnsigned(lows[group], low) < 0 ? 1 : 0);
    scales[group] = scales[group] & Numerics.INEXACT | common;
    return true;
  }

  /// Two values of 125 bits add up to less than 38 digits, and a digit takes less than 10/3 bits.
  private static boolean fitsScaledUp(long low, long high, int digits) {
    return 3 * Numerics.bitLength(low, high) + 10 * Math.max(digits, 0) <= 3 * 125;
  }

  private void addLarge(int group, BigDecimal value) {
    BigDecimal sum =
        Numerics.toBigDecimal(lows[group], highs[group], (int) scales[group]).add(value);
    if (sum.precision() > Numerics.MAX_PRECISION) {
      excessOfGroups.merge(group, sum, BigDecimal::add);
      sum = BigDecimal.ZERO;
    }
    store(sum, lows, highs, scales, group);
  }

  private static void store(BigDecimal value, long[] lows, long[] highs, long[] scales, int row) {
    lows[row] = value.unscaledValue().longValue();
    highs[row] = Numerics.highHalf(value.unscaledValue());
    scales[row] = scales[row] & Numerics.INEXACT | value.scale();
  }
}
