package io.sluice.exec.window;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.FrameAggregator;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.SortColumn;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.WindowCall;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/// A window's input, read by position: a [MemoryTable] or a [PagedTable].
abstract sealed class OrderedTable permits MemoryTable, PagedTable {
  /// A column of keys, in which one task searches for one edge of its frames.
  interface Keys {
    /// The slice's own keys.
    Vector of(Slice slice);

    int compare(SortColumn comparer, int position, Vector limits, int row);

    /// Where that edge stood when the task's last slice ended, if it helps to know.
    default int reached() {
      return 0;
    }

    default void reach(int position) {}
  }

  final List<Column> columns;

  /// A chunk's worth of each column that is the same in all rows.
  final Map<Column, Vector> constants;

  OrderedTable(List<Column> columns, Map<Column, Vector> constants) {
    this.columns = columns;
    this.constants = constants;
  }

  abstract int rowCount();

  abstract Runs partitions();

  /// The groups of peers if a call needs them, and otherwise the partitions.
  abstract Runs peers();

  /// The values at up to a chunk's worth of positions.
  final Vector at(Column column, int[] positions, int count, Scratch scratch) {
    Vector constant = constants.get(column);
    return constant != null
        ? constant
        : at(Rows.position(column, columns), positions, count, scratch);
  }

  /// The values at up to a chunk's worth of consecutive positions.
  final Vector range(Column column, int from, int count, Scratch scratch) {
    Vector constant = constants.get(column);
    return constant != null
        ? constant
        : range(Rows.position(column, columns), from, count, scratch);
  }

  /// Whether the test holds for any piece of a column. The pieces come in no order, and without
  /// repeats if it is a constant.
  final boolean anyPiece(Column column, Predicate<Chunk> test) {
    Vector constant = constants.get(column);
    return constant != null
        ? test.test(new Chunk(new Vector[] {constant}, 1))
        : anyPiece(Rows.position(column, columns), test);
  }

  /// The keys for each slice, for one edge.
  abstract Function<Slice, Keys> keys(Column column, TaskContext task);

  /// The edge, moved forward wherever it lies before that of an earlier row.
  abstract FrameFinder.Edge neverGoingBack(FrameFinder.Edge edge, TaskContext task);

  /// Returns the work that gives the aggregator a call's rows, which any thread may do.
  abstract Runnable feed(FrameAggregator aggregator, WindowCall call, TaskContext task);

  /// The same rows, for a task whose leases last as long as it reads them.
  abstract OrderedTable forTask(TaskContext task);

  abstract int morselCount();

  /// After the last morsel comes the number of rows.
  abstract int morselStart(int morsel);

  /// Where a slice that begins at a position ends at the latest.
  abstract int sliceEnd(int from);

  /// Frees what lies in no lease.
  void close() {}

  abstract Vector at(int column, int[] positions, int count, Scratch scratch);

  abstract Vector range(int column, int from, int count, Scratch scratch);

  abstract boolean anyPiece(int column, Predicate<Chunk> test);
}
