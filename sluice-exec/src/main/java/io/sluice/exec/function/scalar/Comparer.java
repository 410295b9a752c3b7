package io.sluice.exec.function.scalar;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Floats;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.ShortTexts;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.plan.Comparison;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// Compares two vectors. Every type is first brought to lanes that compare as its values do, so one
/// branch-free operation for each operator serves them all.
public record Comparer(Comparison operator, SqlType leftType, SqlType rightType) {
  private record Keys(LongVector left, LongVector right) {}

  public LongVector evaluate(Vector left, Vector right, int count, Allocator allocator) {
    boolean[] nulls = Nulls.union(left.nulls(), right.nulls(), count, allocator);
    Keys keys = keys(left, right, nulls, count, allocator);
    long[] flags = Loops.mapAll(test(), keys.left(), keys.right(), count, allocator);
    if (nulls == null || !seesNulls()) {
      return new LongVector(flags, nulls, 0, 1);
    }
    for (int row = 0; row < count; row++) {
      if (nulls[row]) {
        boolean isDistinct = left.isNull(row) != right.isNull(row);
        flags[row] = isDistinct == (operator == Comparison.DISTINCT) ? 1 : 0;
      }
    }
    return new LongVector(flags, null, 0, 1);
  }

  /// Writes the rows where the comparison is true, and returns their number.
  public int select(Vector left, Vector right, int count, Allocator allocator, int[] selected) {
    if (seesNulls()) {
      return Loops.selectTrue(evaluate(left, right, count, allocator), count, selected);
    }
    boolean[] nulls = Nulls.union(left.nulls(), right.nulls(), count, allocator);
    Keys keys = keys(left, right, nulls, count, allocator);
    return Loops.dropNulls(
        nulls, selected, Loops.select(test(), keys.left(), keys.right(), count, selected));
  }

  private boolean seesNulls() {
    return operator == Comparison.DISTINCT || operator == Comparison.NOT_DISTINCT;
  }

  private Keys keys(
      Vector left, Vector right, boolean @Nullable [] nulls, int count, Allocator allocator) {
    if (leftType.kind().isFloat()) {
      return new Keys(floatKeys(left, count, allocator), floatKeys(right, count, allocator));
    }
    int scale = Math.max(leftType.laneScale(), rightType.laneScale());
    LongVector leftLane =
        LaneArithmetic.scaleUp(left, scale - leftType.laneScale(), count, allocator);
    LongVector rightLane =
        LaneArithmetic.scaleUp(right, scale - rightType.laneScale(), count, allocator);
    if (leftLane != null && rightLane != null) {
      return new Keys(leftLane, rightLane);
    }
    long[] signs = allocator.longs(count);
    if (left instanceof TextVector text
        && (operator == Comparison.EQUAL || operator == Comparison.NOT_EQUAL)) {
      markUnequal(
          ValueOrder.of(leftType, rightType), text, (TextVector) right, count, signs, allocator);
    } else {
      RowOrder order = RowOrder.of(leftType, rightType);
      for (int row = 0; row < count; row++) {
        signs[row] = nulls != null && nulls[row] ? 0 : order.compare(left, row, right, row);
      }
    }
    long[] zeros = allocator.longs(count);
    Arrays.fill(zeros, 0, count, 0);
    return new Keys(new LongVector(signs, null), new LongVector(zeros, null, 0, 0));
  }

  private static LongVector floatKeys(Vector floats, int count, Allocator allocator) {
    return Loops.map(Floats::rank, (LongVector) floats, count, allocator);
  }

  private static void markUnequal(
      ValueOrder order,
      TextVector left,
      TextVector right,
      int count,
      long[] signs,
      Allocator allocator) {
    for (int row = 0; row < count; row++) {
      signs[row] =
          order.keyEnd(left, row) - left.start(row) - (order.keyEnd(right, row) - right.start(row));
    }
    // Most values differ in length, which took no branch to see.
    int[] doubtful = allocator.ints(count);
    int doubtfulCount = 0;
    for (int row = 0; row < count; row++) {
      doubtful[doubtfulCount] = row;
      int length = order.keyEnd(left, row) - left.start(row);
      doubtfulCount += (int) (~(signs[row] | -signs[row]) & -length) >>> 31;
    }
    for (int i = 0; i < doubtfulCount; i++) {
      int row = doubtful[i];
      int start = left.start(row);
      int length = order.keyEnd(left, row) - start;
      signs[row] =
          ShortTexts.differ(left.bytes(), start, right.bytes(), right.start(row), length, length)
              ? 1
              : 0;
    }
  }

  private LongBinaryOperator test() {
    return switch (operator) {
      case EQUAL, NOT_DISTINCT -> (left, right) -> differs(left, right) ^ 1;
      case NOT_EQUAL, DISTINCT -> Comparer::differs;
      case LESS -> Comparer::isLess;
      case LESS_OR_EQUAL -> (left, right) -> isLess(right, left) ^ 1;
      case GREATER -> (left, right) -> isLess(right, left);
      case GREATER_OR_EQUAL -> (left, right) -> isLess(left, right) ^ 1;
    };
  }

  private static long differs(long a, long b) {
    return (a - b | b - a) >>> 63;
  }

  /// The sign of the difference, corrected where that overflowed.
  private static long isLess(long a, long b) {
    long difference = a - b;
    return (difference ^ (a ^ b) & (difference ^ a)) >>> 63;
  }
}
