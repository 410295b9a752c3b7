package io.sluice.exec.function.scalar;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Numerics;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Loops;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// Exact arithmetic on lanes. Where the operands' bounds rule out overflow, no row is checked.
enum LaneArithmetic {
  ADD,
  SUBTRACT,
  MULTIPLY;

  /// Below 2^63 by more than a `double` can be off.
  private static final double SAFE_MAGNITUDE = 9.2e18;

  /// Null if a row that is not NULL overflows a `long`.
  @Nullable LongVector apply(LongVector left, LongVector right, int count, Allocator allocator) {
    boolean[] nulls = Nulls.union(left.nulls(), right.nulls(), count, allocator);
    if (!isSafe(left, right)) {
      left = Loops.tighten(left, count);
      right = Loops.tighten(right, count);
    }
    if (!isSafe(left, right)) {
      try {
        return Loops.mapValid(checked(), left, right, nulls, count, allocator);
      } catch (ArithmeticException overflow) {
        return null;
      }
    }
    LongBinaryOperator operation = unchecked();
    long a = operation.applyAsLong(left.min(), right.min());
    long b = operation.applyAsLong(left.min(), right.max());
    long c = operation.applyAsLong(left.max(), right.min());
    long d = operation.applyAsLong(left.max(), right.max());
    return new LongVector(
        Loops.mapAll(operation, left, right, count, allocator),
        nulls,
        Math.min(Math.min(a, b), Math.min(c, d)),
        Math.max(Math.max(a, b), Math.max(c, d)));
  }

  /// Multiplies by a power of ten. Null if the values are not in one lane, before or after.
  static @Nullable LongVector scaleUp(Vector vector, int digits, int count, Allocator allocator) {
    if (!(vector instanceof LongVector lane) || digits > Numerics.MAX_NARROW_PRECISION) {
      return null;
    }
    if (digits == 0) {
      return lane;
    }
    long factor = Numerics.powerOfTen(digits);
    LongVector safe = Loops.within(lane, Long.MIN_VALUE / factor, Long.MAX_VALUE / factor, count);
    if (safe == null) {
      return null;
    }
    long[] scaled = Loops.mapAll(MULTIPLY.unchecked(), safe, factor, count, allocator);
    return new LongVector(scaled, safe.nulls(), safe.min() * factor, safe.max() * factor);
  }

  LongBinaryOperator unchecked() {
    return switch (this) {
      case ADD -> Long::sum;
      case SUBTRACT -> (left, right) -> left - right;
      case MULTIPLY -> (left, right) -> left * right;
    };
  }

  private LongBinaryOperator checked() {
    return switch (this) {
      case ADD -> Math::addExact;
      case SUBTRACT -> Math::subtractExact;
      case MULTIPLY -> Math::multiplyExact;
    };
  }

  private boolean isSafe(LongVector left, LongVector right) {
    double a = magnitude(left);
    double b = magnitude(right);
    return (this == MULTIPLY ? a * b : a + b) < SAFE_MAGNITUDE;
  }

  private static double magnitude(LongVector vector) {
    return Math.max(Math.abs((double) vector.min()), Math.abs((double) vector.max()));
  }
}
