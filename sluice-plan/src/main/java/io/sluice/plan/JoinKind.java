package io.sluice.plan;

/// The right input is the one that is built into a table; the left probes it.
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /// The left rows that have a match.
  SEMI,
  ANTI,
  /// The right rows that have a match.
  RIGHT_SEMI,
  RIGHT_ANTI,
  /// A scalar subquery: like LEFT, but a second match raises 21000.
  SINGLE,
  /// `EXISTS` as a value: each left row, with a mark that says whether it has a match.
  MARK,
  /// `ANY` as a value. Among the right rows that pass every other key and the residual, the mark is
  /// true if the last key is equal for one, else NULL if it is NULL on either side for one, else
  /// false.
  NULL_AWARE_MARK,
  /// `NOT IN`: the left rows whose [#NULL_AWARE_MARK] would be false.
  NULL_AWARE_ANTI;

  public boolean outputsLeft() {
    return this != RIGHT_SEMI && this != RIGHT_ANTI;
  }

  public boolean outputsRight() {
    return switch (this) {
      case INNER, LEFT, RIGHT, FULL, RIGHT_SEMI, RIGHT_ANTI, SINGLE -> true;
      case SEMI, ANTI, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI -> false;
    };
  }

  /// Whether a left row without a match leaves no trace, and so may be dropped early.
  public boolean dropsUnmatchedLeft() {
    return this == INNER
        || this == RIGHT
        || this == SEMI
        || this == RIGHT_SEMI
        || this == RIGHT_ANTI;
  }

  /// Whether some right rows can be put out only once every left row has probed.
  public boolean hasTrailingRows() {
    return this == RIGHT || this == FULL || !outputsLeft();
  }

  /// Whether every node may have all left rows, and join them to its own part of the right ones.
  public boolean mayCopyLeft() {
    return this == INNER || hasTrailingRows() && this != FULL;
  }

  public boolean mayCopyRight() {
    return !hasTrailingRows();
  }

  /// Whether the join stands for a value computed for each left row, and so promises their order.
  public boolean keepsLeftOrder() {
    return this == SINGLE || this == MARK || this == NULL_AWARE_MARK;
  }
}
