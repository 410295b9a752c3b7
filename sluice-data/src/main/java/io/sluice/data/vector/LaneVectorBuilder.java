package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a [LongVector] or a [WideVector]. A fixed numeric stays in one lane until a value needs
/// two.
public final class LaneVectorBuilder extends VectorBuilder {
  private long[][] lanes;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  public LaneVectorBuilder(SqlType type, Allocator allocator, int capacity) {
    super(type, allocator, capacity);
    lanes = new long[type.isFixedNumeric() ? 1 : type.lanes()][];
    Arrays.setAll(lanes, _ -> allocator.longs(this.capacity));
  }

  /// Appends a value of one lane, or a fixed numeric's unscaled value.
  public void appendLong(long value) {
    reserve(1);
    if (lanes.length > 1) {
      lanes[1][size] = value >> 63;
    }
    lanes[0][size++] = value;
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  /// Appends values of one lane, which are a step apart and do not overflow.
  public void appendSequence(long first, long step, int count) {
    if (count == 0) {
      return;
    }
    reserve(count);
    long[] values = lanes[0];
    long value = first;
    for (int row = size; row < size + count; row++, value += step) {
      values[row] = value;
    }
    size += count;
    min = Math.min(min, Math.min(first, values[size - 1]));
    max = Math.max(max, Math.max(first, values[size - 1]));
  }

  public void appendDouble(double value) {
    appendLong(Double.doubleToRawLongBits(value));
  }

  /// Appends a numeric or an interval. Only a variable numeric keeps the third lane.
  public void appendWide(long low, long high, long scale) {
    if (lanes.length == 1 && Numerics.fitsLong(low, high)) {
      appendLong(low);
      return;
    }
    reserve(1);
    widen();
    if (lanes.length == 3) {
      lanes[2][size] = scale;
    }
    lanes[1][size] = high;
    lanes[0][size++] = low;
  }

  @Override
  public void clear() {
    super.clear();
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
  }

  @Override
  void growValues() {
    for (int lane = 0; lane < lanes.length; lane++) {
      long[] grown = allocator.longs(capacity);
      System.arraycopy(lanes[lane], 0, grown, 0, size);
      allocator.free(lanes[lane]);
      lanes[lane] = grown;
    }
  }

  @Override
  void copyValues(Vector source, int from, int count) {
    if (source instanceof LongVector narrow) {
      System.arraycopy(narrow.values(), from, lanes[0], size, count);
      min = Math.min(min, narrow.min());
      max = Math.max(max, narrow.max());
      if (lanes.length > 1) {
        extendSigns(size, size + count);
      }
      return;
    }
    widen();
    for (int lane = 0; lane < lanes.length; lane++) {
      System.arraycopy(((WideVector) source).lanes()[lane], from, lanes[lane], size, count);
    }
  }

  @Override
  void appendPlaceholder() {
    reserve(1);
    for (long[] lane : lanes) {
      lane[size] = 0;
    }
    size++;
  }

  @Override
  void appendBoxed(Object value) {
    switch (value) {
      case Boolean flag -> appendLong(flag ? 1 : 0);
      case Double number -> appendDouble(number);
      case Interval interval -> appendWide(interval.micros(), interval.highLane(), 0);
      case BigDecimal number -> {
        BigDecimal fitted = Numerics.fit(number, type);
        BigInteger unscaled = fitted.unscaledValue();
        appendWide(unscaled.longValue(), Numerics.highHalf(unscaled), fitted.scale());
      }
      default -> appendLong((Long) value);
    }
  }

  @Override
  Vector view(boolean @Nullable [] nulls) {
    if (lanes.length > 1) {
      return new WideVector(lanes.clone(), nulls);
    }
    if (type.kind().isFloat()) {
      return new LongVector(lanes[0], nulls);
    }
    return min > max
        ? new LongVector(lanes[0], nulls, 0, 0)
        : new LongVector(lanes[0], nulls, min, max);
  }

  private void widen() {
    if (lanes.length == 1) {
      lanes = new long[][] {lanes[0], allocator.longs(capacity)};
      extendSigns(0, size);
    }
  }

  private void extendSigns(int from, int to) {
    for (int row = from; row < to; row++) {
      lanes[1][row] = lanes[0][row] >> 63;
    }
  }
}
