package io.sluice.exec.function.kernel;

import java.lang.invoke.MethodHandles;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/// Never used as it is: [Loops] defines a hidden copy for each operation. The operation is a
/// constant in its copy, so the JIT inlines it and vectorizes the loop.
final class LoopTemplate implements LoopShapes {
  private static final Object OPERATION =
      HiddenCopies.constant(MethodHandles.lookup(), Object.class);

  @Override
  public void map(long[] values, long[] out, int count) {
    for (int row = 0; row < count; row++) {
      out[row] = apply(values[row]);
    }
  }

  @Override
  public void map(long[] left, long[] right, long[] out, int count) {
    for (int row = 0; row < count; row++) {
      out[row] = apply(left[row], right[row]);
    }
  }

  @Override
  public void map(long[] left, long right, long[] out, int count) {
    for (int row = 0; row < count; row++) {
      out[row] = apply(left[row], right);
    }
  }

  @Override
  public void mapValid(long[] values, boolean[] nulls, long[] out, int count) {
    for (int row = 0; row < count; row++) {
      out[row] = nulls[row] ? 0 : apply(values[row]);
    }
  }

  @Override
  public void mapValid(long[] left, long[] right, boolean[] nulls, long[] out, int count) {
    for (int row = 0; row < count; row++) {
      out[row] = nulls[row] ? 0 : apply(left[row], right[row]);
    }
  }

  @Override
  public int select(long[] left, long[] right, int count, int[] selected) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      selected[found] = row;
      found += (int) apply(left[row], right[row]);
    }
    return found;
  }

  @Override
  public int select(long[] left, long right, int count, int[] selected) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      selected[found] = row;
      found += (int) apply(left[row], right);
    }
    return found;
  }

  private static long apply(long value) {
    return ((LongUnaryOperator) OPERATION).applyAsLong(value);
  }

  private static long apply(long left, long right) {
    return ((LongBinaryOperator) OPERATION).applyAsLong(left, right);
  }
}
