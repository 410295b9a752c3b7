package io.sluice.exec.function.scalar;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.util.Arrays;

/// Compares single values that are not NULL. Not thread-safe.
@FunctionalInterface
interface RowOrder {
  int compare(Vector left, int leftRow, Vector right, int rightRow);

  static RowOrder of(SqlType leftType, SqlType rightType) {
    if (leftType.lanes() == 0) {
      return (left, i, right, j) -> compareBytes((TextVector) left, i, (TextVector) right, j);
    }
    if (leftType.kind() == TypeKind.INTERVAL) {
      return (left, i, right, j) ->
          compareIntervals(
              Values.getInterval((WideVector) left, i), Values.getInterval((WideVector) right, j));
    }
    if (leftType.kind().isFloat()) {
      return (left, i, right, j) ->
          Long.compare(
              floatKey(((LongVector) left).values()[i]),
              floatKey(((LongVector) right).values()[j]));
    }
    Decimal a = new Decimal();
    Decimal b = new Decimal();
    return (left, i, right, j) -> {
      a.load(leftType, left, i);
      b.load(rightType, right, j);
      return a.compare(b);
    };
  }

  /// A `long` that orders as the float does: both zeros are equal, and NaN is the greatest.
  static long floatKey(long bits) {
    long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
    return canonical ^ canonical >> 63 >>> 1;
  }

  private static int compareBytes(TextVector left, int i, TextVector right, int j) {
    return Arrays.compareUnsigned(
        left.bytes(), left.start(i), left.end(i), right.bytes(), right.start(j), right.end(j));
  }

  private static int compareIntervals(Interval left, Interval right) {
    int byDays = Long.compare(left.wholeDays(), right.wholeDays());
    return byDays != 0 ? byDays : Long.compare(left.microsOfLastDay(), right.microsOfLastDay());
  }
}
