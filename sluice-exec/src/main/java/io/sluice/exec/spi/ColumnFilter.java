package io.sluice.exec.spi;

import java.util.function.Function;

/// A condition on one column, for a scan to apply before it decodes the others.
public sealed interface ColumnFilter {
  /// The column's ordinal in its relation.
  int ordinal();

  /// Whether a join checks the same again, so that a scan need not apply it where it drops few
  /// rows.
  boolean isOptional();

  /// Passes the values from `min` to `max`, and no NULL. The column's type compares as a `long`.
  record Range(int ordinal, long min, long max, boolean isOptional) implements ColumnFilter {
    public Range(int ordinal, long min, long max) {
      this(ordinal, min, max, false);
    }
  }

  /// Tests run after the ranges. One that is not optional may raise errors, so it keeps its place
  /// after the earlier ones that are not.
  record Test(int ordinal, Function<TaskContext, RowTest> newTest, boolean isOptional)
      implements ColumnFilter {}
}
