package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import org.jspecify.annotations.Nullable;

/// Values of one lane each. `min` and `max` bound the rows that are not NULL, perhaps loosely;
/// kernels use them to rule out overflow and to index small domains. Floats are unbounded.
public record LongVector(long[] values, boolean @Nullable [] nulls, long min, long max)
    implements Vector {
  public LongVector(long[] values, boolean @Nullable [] nulls) {
    this(values, nulls, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(values[row]);
  }

  @Override
  public LongVector withNulls(boolean @Nullable [] nulls) {
    return new LongVector(values, nulls, min, max);
  }

  @Override
  public LongVector gather(int[] positions, int count, Allocator allocator) {
    return new LongVector(
        Lanes.gather(values, positions, count, allocator),
        Nulls.gather(nulls, positions, count, allocator),
        min,
        max);
  }

  @Override
  public LongVector copy(int from, int count, Allocator allocator) {
    return new LongVector(
        Lanes.copy(values, from, count, allocator),
        Nulls.copy(nulls, from, count, allocator),
        min,
        max);
  }
}
