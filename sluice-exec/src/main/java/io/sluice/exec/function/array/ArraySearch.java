package io.sluice.exec.function.array;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import java.util.function.BiPredicate;

/// The functions that look for values in arrays.
final class ArraySearch {
  private ArraySearch() {}

  /// `x = ANY (array)`. An array that all rows share becomes a set.
  static Kernel has() {
    SharedArray shared = new SharedArray();
    return in -> {
      Elements array = shared.find(in);
      return array == null ? hasInEachRow(in) : hasInSet(array, in);
    };
  }

  private static Vector hasInEachRow(Arguments in) {
    Elements array = new Elements(in, 0);
    Vector values = in.vector(1);
    LaneVectorBuilder out = new LaneVectorBuilder(SqlType.BOOLEAN, in.allocator(), in.count());
    for (int row = 0; row < in.count(); row++) {
      array.load(row);
      if (!values.isNull(row) && array.indexOf(values, row, 0) >= 0) {
        out.appendLong(1);
      } else if (in.vector(0).isNull(row)
          || array.hasNull()
          || values.isNull(row) && array.size() > 0) {
        out.appendNull();
      } else {
        out.appendLong(0);
      }
    }
    return out.build();
  }

  private static Vector hasInSet(Elements array, Arguments in) {
    LongVector found = array.set().contains(in.vector(1), in.count(), in.allocator());
    if (!array.hasNull()) {
      return array.size() == 0 ? found.withNulls(null) : found;
    }
    boolean[] nulls = in.allocator().booleans(in.count());
    for (int row = 0; row < in.count(); row++) {
      nulls[row] = found.isNull(row) || found.values()[row] == 0;
    }
    return found.withNulls(nulls);
  }

  static Vector contains(Arguments in) {
    return test(in, (left, right) -> left.countAmong(right) == right.size());
  }

  static Vector overlaps(Arguments in) {
    return test(
        in,
        (left, right) ->
            (left.size() > right.size() ? left.countAmong(right) : right.countAmong(left)) > 0);
  }

  static Vector position(Arguments in) {
    Elements array = new Elements(in, 0);
    LaneVectorBuilder out = new LaneVectorBuilder(SqlType.INTEGER, in.allocator(), in.count());
    for (int row = 0; row < in.count(); row++) {
      int index =
          array.load(row).size() == 0 ? -1 : array.indexOf(in.vector(1), row, from(in, row));
      if (index < 0) {
        out.appendNull();
      } else {
        out.appendLong(index + 1L);
      }
    }
    return out.build();
  }

  private static int from(Arguments in, int row) {
    if (in.size() > 2 && in.vector(2).isNull(row)) {
      throw new SluiceException(
          SqlState.NULL_VALUE_NOT_ALLOWED, "initial position must not be null");
    }
    return in.size() > 2 ? (int) Math.max(in.getLong(2, row) - 1, 0) : 0;
  }

  private static Vector test(Arguments in, BiPredicate<Elements, Elements> test) {
    Elements left = new Elements(in, 0);
    Elements right = new Elements(in, 1);
    return Kernel.toLane((_, row) -> test.test(left.load(row), right.load(row)) ? 1 : 0).apply(in);
  }
}
