package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One call of a [SortedAggregate], with its arguments and its order. Thread-safe.
final class OrderedCall {
  private final AggregateCall call;
  private final Chunk arguments;
  private final int[] rows;
  private final boolean @Nullable [] skipped;
  private final Peers peers;

  /// @param rows the table's row at each position of the order
  OrderedCall(AggregateCall call, List<Column> columns, Chunk table, int[] rows, Lease lease) {
    this.call = call;
    this.rows = rows;
    arguments = table.select(Rows.positions(call.arguments(), columns));
    skipped = skipped(call, columns, table, lease);
    peers = Peers.of(CallOrders.ascending(call.arguments()));
  }

  /// The rows that the call ignores. Null stands for none.
  static boolean @Nullable [] skipped(
      AggregateCall call, List<Column> columns, Chunk rows, Allocator allocator) {
    Column filter = call.filter();
    return RowStates.skipped(
        Aggregates.method(call.function())
            .needed(rows.select(Rows.positions(call.arguments(), columns))),
        filter == null ? null : rows.column(Rows.position(filter, columns)),
        rows.rowCount(),
        allocator);
  }

  GroupResults newResults(TaskContext task) {
    return GroupResults.of(call, task);
  }

  /// @param bounds each group's first position, and last the position after the last group
  Vector compute(int[] bounds, int groupCount, GroupResults results, Scratch scratch) {
    results.begin(groupCount);
    if (skipped == null && !call.distinct()) {
      for (int group = 0; group < groupCount; group++) {
        results.add(arguments, rows, bounds[group], bounds[group + 1]);
      }
      return results.results();
    }
    int mark = scratch.mark();
    int[] kept = scratch.ints(bounds[groupCount] - bounds[0]);
    for (int group = 0; group < groupCount; group++) {
      results.add(arguments, kept, 0, keep(bounds[group], bounds[group + 1], kept));
    }
    scratch.release(mark);
    return results.results();
  }

  private int keep(int from, int to, int[] kept) {
    int count = 0;
    for (int position = from; position < to; position++) {
      int row = rows[position];
      boolean isDropped =
          skipped != null && skipped[row]
              || call.distinct()
                  && count > 0
                  && peers.compare(arguments, 0, kept[count - 1], 0, row) == 0;
      kept[count] = row;
      count += isDropped ? 0 : 1;
    }
    return count;
  }
}
