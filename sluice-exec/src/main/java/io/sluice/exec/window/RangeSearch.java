package io.sluice.exec.window;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.exec.sort.SortColumn;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.List;
import java.util.function.Function;

/// Finds the bounds of RANGE frames that have an offset: for each row, where its key plus or minus
/// the offset would stand among the keys of its partition. A NULL key stays NULL, and so finds its
/// peers.
final class RangeSearch {
  private final OrderedTable table;
  private final List<SortKey> order;
  private final TaskContext task;

  RangeSearch(OrderedTable table, List<SortKey> order, TaskContext task) {
    this.table = table;
    this.order = order;
    this.task = task;
  }

  /// Called by the task that was given. Any task may use the result.
  FrameFinder.Edge edge(Column offset, int direction, boolean isEnd) {
    SortKey key = order.getFirst();
    SqlType type = key.column().type();
    Function<Slice, OrderedTable.Keys> keysOfSlice = table.keys(key.column(), task);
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
          OrderedTable.Keys keys = keysOfSlice.apply(slice);
          Vector found =
              limits.of(keys.of(slice), slice.values(offset), slice.count(), slice.task());
          return new Search(comparer, keys, found, isEnd ? 1 : 0).positions(slice);
        };
    // PostgreSQL only ever moves a bound forward. A search does so within its slice alone.
    return table.anyPiece(offset, limits::mayGoBack) ? table.neverGoingBack(edge, task) : edge;
  }

  /// Finds the first position whose key compares with a row's limit as `wanted` or greater.
  private record Search(SortColumn comparer, OrderedTable.Keys keys, Vector limits, int wanted) {
    int[] positions(Slice slice) {
      int[] starts = slice.partitions().starts();
      int[] ends = slice.partitions().ends();
      int[] positions = slice.scratch().ints(slice.count());
      int position = keys.reached();
      for (int row = 0; row < slice.count(); row++) {
        position = gallop(row, Math.max(position, starts[row]), ends[row]);
        positions[row] = position;
      }
      keys.reach(position);
      return positions;
    }

    /// Takes steps that double, since the answer mostly lies close to that of the row before.
    private int gallop(int row, int from, int end) {
      int low = from;
      int high = from;
      for (long step = 0; high < end && isBefore(high, row); step = 2 * step + 1) {
        low = high + 1;
        high = (int) Math.min(end, low + step);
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
      return keys.compare(comparer, position, limits, row) < wanted;
    }
  }
}
