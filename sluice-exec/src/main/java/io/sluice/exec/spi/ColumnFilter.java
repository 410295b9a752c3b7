package io.sluice.exec.spi;

import io.sluice.data.vector.LongVector;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.LongConsumer;

/// A condition on one column, for a scan to apply before it decodes the others.
public sealed interface ColumnFilter {
  /// The column's ordinal in its relation.
  int ordinal();

  /// Whether a join checks the same again, so that a scan need not apply it where it drops few
  /// rows.
  boolean isOptional();

  /// One task's test of decoded values.
  RowTest testFor(TaskContext task);

  /// The same condition, which reports how many rows it removes.
  ColumnFilter countedBy(LongConsumer removed);

  /// Passes the values from `min` to `max`, and no NULL. The column's type compares as a `long`.
  record Range(int ordinal, long min, long max, boolean isOptional, LongConsumer onRemoved)
      implements ColumnFilter {
    public Range(int ordinal, long min, long max) {
      this(ordinal, min, max, false, _ -> {});
    }

    public static Range optional(int ordinal, long min, long max) {
      return new Range(ordinal, min, max, true, _ -> {});
    }

    @Override
    public RowTest testFor(TaskContext task) {
      return (values, rowCount, selected) -> {
        if (new KeyRange(min, max, false).covers(KeyRange.declared(values))) {
          System.arraycopy(Rows.all(), 0, selected, 0, rowCount);
          return rowCount;
        }
        long[] longs = ((LongVector) values).values();
        int found = 0;
        for (int row = 0; min <= max && row < rowCount; row++) {
          selected[found] = row;
          found += KeyRange.covers(min, max - min, longs[row]);
        }
        found = Loops.dropNulls(values.nulls(), selected, found);
        onRemoved.accept(rowCount - found);
        return found;
      };
    }

    @Override
    public Range countedBy(LongConsumer removed) {
      return new Range(ordinal, min, max, isOptional, removed);
    }
  }

  /// A range that narrows while the scan runs. A scan may apply it to some rows and not to others.
  record Moving(int ordinal, Cutoff cutoff) implements ColumnFilter {
    @Override
    public boolean isOptional() {
      return true;
    }

    @Override
    public RowTest testFor(TaskContext task) {
      return (values, rowCount, selected) -> {
        Range range = cutoff.range(ordinal, values.nulls() != null);
        if (range != null) {
          return range.testFor(task).select(values, rowCount, selected);
        }
        Arrays.setAll(selected, row -> row);
        return rowCount;
      };
    }

    @Override
    public Moving countedBy(LongConsumer removed) {
      return this;
    }
  }

  /// Tests run after the ranges. Their text may come compressed.
  record Test(
      int ordinal, Function<TaskContext, RowTest> newTest, Kind kind, LongConsumer onRemoved)
      implements ColumnFilter {
    /// A test that is total raises no error and never changes its mind, so it may move ahead, and
    /// may be asked about values that no row has.
    public enum Kind {
      /// It keeps its place after the earlier tests that are not optional.
      RAISING,
      TOTAL,
      /// Total, too.
      OPTIONAL,
      /// Optional, and passes every row until it has its keys.
      LATE
    }

    public Test(int ordinal, Function<TaskContext, RowTest> newTest, Kind kind) {
      this(ordinal, newTest, kind, _ -> {});
    }

    @Override
    public boolean isOptional() {
      return kind == Kind.OPTIONAL || kind == Kind.LATE;
    }

    public boolean isTotal() {
      return kind == Kind.TOTAL || kind == Kind.OPTIONAL;
    }

    @Override
    public RowTest testFor(TaskContext task) {
      RowTest test = newTest.apply(task);
      return (values, rowCount, selected) -> {
        int found = test.select(values, rowCount, selected);
        onRemoved.accept(rowCount - found);
        return found;
      };
    }

    @Override
    public Test countedBy(LongConsumer removed) {
      return new Test(ordinal, newTest, kind, onRemoved.andThen(removed));
    }
  }
}
