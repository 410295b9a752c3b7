package io.sluice.exec.aggregate;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;

/// Sums of floats, in double precision.
final class FloatSum extends Accumulator {
  /// Minus zero, so that a sum of nothing but minus zeros keeps its sign.
  static final long INITIAL_BITS = Double.doubleToRawLongBits(-0.0);

  private long[] sumBits = {};

  FloatSum(Slot slot, Lease lease) {
    super(slot, lease);
  }

  @Override
  void addGroups(int from) {
    sumBits = extend(sumBits, from, INITIAL_BITS);
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    LongVector values = (LongVector) states.column(0);
    if (groupCount == 1) {
      double sum = Double.longBitsToDouble(sumBits[0]);
      sumBits[0] = Double.doubleToRawLongBits(addAll(sum, values, states.rowCount()));
      return;
    }
    int[] ids = groups.ids();
    for (int row = 0; row < states.rowCount(); row++) {
      double sum = add(Double.longBitsToDouble(sumBits[ids[row]]), values.getDouble(row));
      sumBits[ids[row]] = Double.doubleToRawLongBits(sum);
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    return new Vector[] {new LongVector(sumBits, null).copy(from, count, allocator)};
  }

  static SluiceException overflow(Slot slot) {
    return new SluiceException(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow")
        .at(slot.position().offset());
  }

  /// An overflow leaves the sum infinite or NaN, so only such a sum is made again with checks.
  private double addAll(double first, LongVector values, int count) {
    double sum = first;
    for (int row = 0; row < count; row++) {
      sum += values.getDouble(row);
    }
    if (!Double.isFinite(sum)) {
      sum = first;
      for (int row = 0; row < count; row++) {
        sum = add(sum, values.getDouble(row));
      }
    }
    return sum;
  }

  private double add(double left, double right) {
    double sum = left + right;
    if (Double.isInfinite(sum) && Double.isFinite(left) && Double.isFinite(right)) {
      throw overflow(slot);
    }
    return sum;
  }
}
