package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.sort.Sorter;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;

/// One group whose rows do not fit in memory. They are sorted on disk, once for each order, and
/// each call reads them a chunk at a time.
record LargeGroup(List<Column> input, SpilledRows rows, WorkArea area, TaskContext task) {
  /// The group's one row of output, in leases of the task.
  Chunk compute(Chunk key, List<AggregateCall> calls) {
    int keyCount = key.columns().length;
    Vector[] columns = Arrays.copyOf(key.columns(), keyCount + calls.size());
    List<List<SortKey>> orders = CallOrders.of(calls, false);
    for (List<SortKey> order : new LinkedHashSet<>(orders)) {
      try (SpilledRows sorted = area.newRows()) {
        if (!order.isEmpty()) {
          sort(order, sorted);
        }
        for (int call = 0; call < calls.size(); call++) {
          if (orders.get(call).equals(order)) {
            columns[keyCount + call] = compute(calls.get(call), order.isEmpty() ? rows : sorted);
          }
        }
      }
    }
    return new Chunk(columns, 1);
  }

  private Vector compute(AggregateCall call, SpilledRows inOrder) {
    try (SpilledArguments arguments = new SpilledArguments(call, input, inOrder, task)) {
      return GroupResults.of(call, task).ofLargeGroup(arguments);
    }
  }

  private void sort(List<SortKey> order, SpilledRows sorted) {
    Sorter sorter = new Sorter(order, Long.MAX_VALUE, input, area, task.query());
    Sink sink = sorter.sink(null);
    int jobCount = task.query().threads();
    task.parallel(
        jobCount,
        (job, worker) -> {
          Stage stage = sink.newStage(worker);
          long chunkCount = rows.chunkCount();
          rows.forEach(
              (int) (chunkCount * job / jobCount),
              (int) (chunkCount * (job + 1) / jobCount),
              worker,
              stage::push);
          stage.finish();
        });
    sink.finish(task);
    SourceCursor.forEach(
        sorter.results(), task, chunk -> Pieces.forEach(chunk, task.scratch(), sorted::add));
  }
}
