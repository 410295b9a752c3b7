package io.sluice.exec.function.datetime;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import org.jspecify.annotations.Nullable;

/// `(start, end) OVERLAPS (start, end)`, where an end may be a length. One NULL end does not always
/// leave the answer open.
final class Overlaps {
  private Overlaps() {}

  static Vector apply(Arguments in) {
    LongVector firstEnds = ends(in, 0);
    LongVector secondEnds = ends(in, 2);
    LaneVectorBuilder out =
        (LaneVectorBuilder) VectorBuilder.of(SqlType.BOOLEAN, in.allocator(), in.count());
    for (int row = 0; row < in.count(); row++) {
      Period first = Period.of(in.lane(0), firstEnds, row);
      Period second = Period.of(in.lane(2), secondEnds, row);
      if (first == null || second == null) {
        out.appendNull();
        continue;
      }
      Period earlier = first.start() < second.start() ? first : second;
      if (earlier.isClosed()
          && Math.max(first.start(), second.start()) < earlier.end()
          && first.start() != second.start()) {
        out.appendLong(1);
      } else if (first.isClosed() && second.isClosed()) {
        out.appendLong(first.start() == second.start() ? 1 : 0);
      } else {
        out.appendNull();
      }
    }
    return out.build();
  }

  private static LongVector ends(Arguments in, int start) {
    if (in.type(start + 1).kind() != TypeKind.INTERVAL) {
      return in.lane(start + 1);
    }
    return (LongVector)
        Timestamps.shift(1)
            .apply(
                in.with(
                    in.types().subList(start, start + 2),
                    in.type(start),
                    in.vector(start),
                    in.vector(start + 1)));
  }

  private record Period(long start, long end, boolean isClosed) {
    /// Null if neither end is known.
    static @Nullable Period of(LongVector starts, LongVector ends, int row) {
      long start = starts.values()[row];
      long end = ends.values()[row];
      if (starts.isNull(row)) {
        return ends.isNull(row) ? null : new Period(end, end, false);
      }
      return ends.isNull(row)
          ? new Period(start, start, false)
          : new Period(Math.min(start, end), Math.max(start, end), true);
    }
  }
}
