package io.sluice.exec.function.kernel;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.LongVector;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Applies operations to lanes, each through its own copy of [LoopTemplate].
///
/// A copy is made at an operation's first use and kept for good, so an operation must be a lambda
/// or a method reference that captures nothing.
public final class Loops {
  private static final HiddenCopies<LoopShapes> TEMPLATE =
      new HiddenCopies<>(LoopTemplate.class, LoopShapes.class);
  private static final Map<Object, LoopShapes> COPIES = new ConcurrentHashMap<>();

  private Loops() {}

  /// Leaves out NULL rows, so the operation may raise.
  public static LongVector map(
      LongUnaryOperator operation, LongVector input, int count, Allocator allocator) {
    long[] out = allocator.longs(count);
    boolean[] nulls = input.nulls();
    if (nulls == null) {
      shapes(operation).map(input.values(), out, count);
    } else {
      shapes(operation).mapValid(input.values(), nulls, out, count);
    }
    return new LongVector(out, nulls);
  }

  /// Computes NULL rows too, so the operation must not raise.
  public static long[] mapAll(
      LongBinaryOperator operation,
      LongVector left,
      LongVector right,
      int count,
      Allocator allocator) {
    if (right.min() == right.max()) {
      return mapAll(operation, left, right.min(), count, allocator);
    }
    long[] out = allocator.longs(count);
    shapes(operation).map(left.values(), right.values(), out, count);
    return out;
  }

  public static long[] mapAll(
      LongBinaryOperator operation, LongVector left, long right, int count, Allocator allocator) {
    long[] out = allocator.longs(count);
    shapes(operation).map(left.values(), right, out, count);
    return out;
  }

  /// Leaves out NULL rows, so the operation may raise.
  public static LongVector mapValid(
      LongBinaryOperator operation,
      LongVector left,
      LongVector right,
      boolean @Nullable [] nulls,
      int count,
      Allocator allocator) {
    if (nulls == null) {
      return new LongVector(mapAll(operation, left, right, count, allocator), null);
    }
    long[] out = allocator.longs(count);
    shapes(operation).mapValid(left.values(), right.values(), nulls, out, count);
    return new LongVector(out, nulls);
  }

  /// The rows, NULL or not, for which an operation that gives 0 or 1 gives 1.
  public static int select(
      LongBinaryOperator test, LongVector left, LongVector right, int count, int[] selected) {
    return right.min() == right.max()
        ? shapes(test).select(left.values(), right.min(), count, selected)
        : shapes(test).select(left.values(), right.values(), count, selected);
  }

  /// The rows of a boolean vector that are true.
  public static int selectTrue(LongVector flags, int count, int[] selected) {
    LongBinaryOperator mask = (flag, bits) -> flag & bits;
    return dropNulls(
        flags.nulls(), selected, shapes(mask).select(flags.values(), 1, count, selected));
  }

  public static int dropNulls(boolean @Nullable [] nulls, int[] selected, int count) {
    if (nulls == null) {
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = selected[i];
      selected[kept] = row;
      kept += nulls[row] ? 0 : 1;
    }
    return kept;
  }

  /// The same values with exact bounds.
  public static LongVector tighten(LongVector vector, int count) {
    long[] values = vector.values();
    boolean[] nulls = vector.nulls();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    if (nulls == null) {
      for (int row = 0; row < count; row++) {
        min = Math.min(min, values[row]);
        max = Math.max(max, values[row]);
      }
    } else {
      for (int row = 0; row < count; row++) {
        min = Math.min(min, nulls[row] ? min : values[row]);
        max = Math.max(max, nulls[row] ? max : values[row]);
      }
    }
    return min > max
        ? new LongVector(values, nulls, 0, 0)
        : new LongVector(values, nulls, min, max);
  }

  /// The same values with bounds inside the given ones, or null if a value lies outside.
  public static @Nullable LongVector within(LongVector vector, long min, long max, int count) {
    if (vector.min() >= min && vector.max() <= max) {
      return vector;
    }
    LongVector tight = tighten(vector, count);
    return tight.min() >= min && tight.max() <= max ? tight : null;
  }

  private static LoopShapes shapes(Object operation) {
    LoopShapes known = COPIES.get(operation);
    return known != null ? known : COPIES.computeIfAbsent(operation, Loops::copyTemplate);
  }

  private static LoopShapes copyTemplate(Object operation) {
    assert operation.getClass().getDeclaredFields().length == 0 : "the operation captures a value";
    return TEMPLATE.newInstance(operation);
  }
}
