package io.sluice.plan;

import org.jspecify.annotations.Nullable;

/// The rows of its partition that a window function sees from each row.
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  /// From the partition's first row to the current row's last peer.
  public static final Frame DEFAULT =
      new Frame(
          Unit.RANGE,
          new Bound(Reach.UNBOUNDED_PRECEDING, null),
          new Bound(Reach.CURRENT_ROW, null),
          Exclusion.NO_OTHERS);

  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /// @param offset for PRECEDING and FOLLOWING; the same in all rows of a partition. It is a
  ///   `bigint`, but in a RANGE over numerics a `numeric`, over floats a `double precision` and
  ///   over dates, times and intervals an `interval`. The executor checks for NULL and sign.
  public record Bound(Reach reach, @Nullable Column offset) {}

  public enum Reach {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }
}
