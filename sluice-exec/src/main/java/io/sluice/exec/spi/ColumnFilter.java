package io.sluice.exec.spi;

import java.util.function.Function;

/// A condition on one column, for a scan to apply before it decodes the others.
public sealed interface ColumnFilter {
  /// The column's ordinal in its relation.
  int ordinal();

  /// Passes the values from `min` to `max`, and no NULL. The column's type compares as a `long`.
  record Range(int ordinal, long min, long max) implements ColumnFilter {}

  /// Tests run after the ranges. One that is not optional may raise errors, so it keeps its place
  /// after the earlier ones that are not.
  ///
  /// @param isOptional whether a join checks the same again, so that a scan may stop applying a
  ///   test that drops few rows
  record Test(int ordinal, Function<TaskContext, RowTest> newTest, boolean isOptional)
      implements ColumnFilter {}
}
