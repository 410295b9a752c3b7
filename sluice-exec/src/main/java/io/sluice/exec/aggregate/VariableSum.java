package io.sluice.exec.aggregate;

import io.sluice.data.error.SluiceException;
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

  @Override
  Vector total(Vector[] states, int count, Allocator allocator) {
    WideVector sums = (WideVector) states[0];
    TextVector excess = (TextVector) states[1];
    for (int row = 0; row < count; row++) {
      if (!excess.isNull(row)) {
        BigDecimal exact =
            Values.getNumeric(SqlType.NUMERIC, sums, row)
                .add(new BigDecimal(excess.getString(row)));
        try {
          store(fit(exact, sums.scales()[row]), sums.low(), sums.high(), sums.scales(), row);
        } catch (SluiceException overflow) {
          throw overflow.at(slot.position().offset());
        }
      }
    }
    return sums;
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

  /// Adds a value of the sum's own scale, if both and their sum fit one lane.
  private boolean addSmall(int group, WideVector values, int row) {
    long old = lows[group];
    long value = values.low()[row];
    long sum = old + value;
    boolean isSmall =
        (int) scales[group] == (int) values.scales()[row]
            && Numerics.fitsLong(old, highs[group])
            && Numerics.fitsLong(value, values.high()[row])
            && ((old ^ sum) & (value ^ sum)) >= 0;
    if (isSmall) {
      lows[group] = sum;
      highs[group] = sum >> 63;
    }
    return isSmall;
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
