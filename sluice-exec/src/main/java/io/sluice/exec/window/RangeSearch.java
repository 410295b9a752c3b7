package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.exec.sort.Passes;
import io.sluice.exec.sort.SortColumn;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the bounds of RANGE frames that have an offset: for each row, where its key plus or minus
/// the offset would stand among the keys of its partition. A NULL key stays NULL, and so finds its
/// peers.
final class RangeSearch {
  private final OrderedTable table;
  private final List<SortKey> order;
  private final TaskContext task;
  private final Lease lease;
  private @Nullable Vector orderedKeys;

  RangeSearch(OrderedTable table, List<SortKey> order, TaskContext task, Lease lease) {
    this.table = table;
    this.order = order;
    this.task = task;
    this.lease = lease;
  }

  /// Called by the task that was given. Any task may use the result.
  FrameFinder.Edge edge(Column offset, int direction, boolean isEnd) {
    SortKey key = order.getFirst();
    SqlType type = key.column().type();
    if (orderedKeys == null) {
      orderedKeys = table.inOrder(key.column(), task, lease);
    }
    Vector keys = orderedKeys;
    SortColumn comparer =
        new SortColumn(0, RangeLimits.orderOf(type), key.descending(), key.nullsFirst());
    RangeLimits limits =
        new RangeLimits(
            type,
            offset.type(),
            key.descending() ? -direction : direction,
            isEnd != key.descending(),
            task.query());
    FrameFinder.Edge edge =
        slice -> {
          Vector own = keys.copy(slice.from(), slice.count(), slice.scratch());
          Vector found = limits.of(own, slice.values(offset), slice.count(), slice.task());
          return new Search(comparer, keys, found, isEnd ? 1 : 0).positions(slice);
        };
    return limits.mayGoBack(table.unordered(offset)) ? neverGoingBack(edge) : edge;
  }

  /// PostgreSQL only ever moves a bound forward. A [Search] does so within its slice alone.
  private FrameFinder.Edge neverGoingBack(FrameFinder.Edge edge) {
    int[] positions = lease.ints(table.rowCount());
    Passes.over(
        table.rowCount(),
        task,
        (from, count, worker) -> {
          int[] found = edge.positions(new Slice(table, from, count, worker));
          System.arraycopy(found, 0, positions, from, count);
        });
    for (int position = 1; position < table.rowCount(); position++) {
      positions[position] = Math.max(positions[position], positions[position - 1]);
    }
    return slice -> {
      int[] some = slice.scratch().ints(slice.count());
      System.arraycopy(positions, slice.from(), some, 0, slice.count());
      return some;
    };
  }

  /// Finds the first position whose key compares with a row's limit as `wanted` or greater.
  private record Search(SortColumn comparer, Vector keys, Vector limits, int wanted) {
    int[] positions(Slice slice) {
      int[] starts = slice.partitions().starts();
      int[] ends = slice.partitions().ends();
      int[] positions = slice.scratch().ints(slice.count());
      int position = 0;
      for (int row = 0; row < slice.count(); row++) {
        position = gallop(row, Math.max(position, starts[row]), ends[row]);
        positions[row] = position;
      }
      return positions;
    }

    /// Takes steps that double, since the answer mostly lies close to that of the row before.
    private int gallop(int row, int from, int end) {
      int low = from;
      int high = from;
      for (int step = 0; high < end && isBefore(high, row); step = 2 * step + 1) {
        low = high + 1;
        high = Math.min(end, low + step);
      }
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (isBefore(middle, row)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    private boolean isBefore(int position, int row) {
      return comparer.compareValues(keys, position, limits, row) < wanted;
    }
  }
}
