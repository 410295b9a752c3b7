package io.sluice.exec.function.datetime;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.Dates;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;

/// Keeps infinite dates and timestamps away from kernels that know only the calendar.
final class Infinities {
  private Infinities() {}

  /// 1 or -1 for an infinity, and 0 for any other value of an argument that is not NULL.
  static int sign(Arguments in, int index, int row) {
    long value = in.getLong(index, row);
    return Math.abs(value) == Dates.infinity(in.type(index).kind()) ? Long.signum(value) : 0;
  }

  /// The arguments with NULL for each infinity in one of them, or the same ones if it has none.
  static Arguments hidden(Arguments in, int index) {
    TypeKind kind = in.type(index).kind();
    long greatest = Dates.infinity(kind) - 1;
    if (kind == TypeKind.TIME
        || kind == TypeKind.INTERVAL
        || Loops.within(in.lane(index), -greatest, greatest, in.count()) != null) {
      return in;
    }
    boolean[] nulls = in.allocator().booleans(in.count());
    for (int row = 0; row < in.count(); row++) {
      nulls[row] = in.lane(index).isNull(row) || sign(in, index, row) != 0;
    }
    Vector[] vectors = in.vectors().clone();
    vectors[index] = in.lane(index).withNulls(nulls);
    return in.with(in.types(), in.resultType(), vectors);
  }

  /// An infinite timestamp in that argument is its own result.
  static Kernel kept(int index, Kernel kernel) {
    return in -> {
      Arguments finite = hidden(in, index);
      LongVector result = (LongVector) kernel.apply(finite);
      if (finite.vector(index) == in.vector(index)) {
        return result;
      }
      return Kernel.toLane(
              (_, row) -> result.isNull(row) ? in.getLong(index, row) : result.values()[row])
          .apply(in);
    };
  }

  /// Raises unless the time between two timestamps is finite.
  static void requireFiniteSpan(long end, long start) {
    if (!Dates.isFiniteTimestamp(end) || !Dates.isFiniteTimestamp(start)) {
      throw end == start
          ? Dates.outOfRange("interval")
          : SluiceException.unsupported("an infinite interval")
              .hint("Test the timestamps with isfinite(), or bound them with least().");
    }
  }
}
