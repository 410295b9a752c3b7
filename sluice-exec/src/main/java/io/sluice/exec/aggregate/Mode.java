package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import org.jspecify.annotations.Nullable;

/// The first of the most frequent values. The rows come sorted, and without NULLs.
final class Mode implements Collector {
  private final ValueOrder order;
  private final TaskContext task;

  Mode(AggregateCall call, TaskContext task) {
    order = ValueOrder.of(call.output().type());
    this.task = task;
  }

  @Override
  public void collect(Chunk arguments, int[] rows, int from, int to, VectorBuilder results) {
    if (from == to) {
      results.appendNull();
      return;
    }
    Vector values = arguments.column(0);
    int bestStart = from;
    int bestLength = 0;
    for (int start = from, end; start < to; start = end) {
      end = endOfRun(values, rows, start, to);
      bestStart = end - start > bestLength ? start : bestStart;
      bestLength = Math.max(bestLength, end - start);
    }
    results.append(values, rows[bestStart], 1);
  }

  @Override
  public void collect(SpilledArguments arguments, VectorBuilder results) {
    try (Lease lease = task.query().memory().newLease()) {
      LongestRun longest = new LongestRun(lease);
      arguments.forEach(longest::add);
      if (longest.bestLength == 0) {
        results.appendNull();
      } else {
        results.append(arguments.rowsAt(longest.bestStart).column(0), 0, 1);
      }
    }
  }

  private int endOfRun(Vector values, int[] rows, int start, int to) {
    int end = start + 1;
    while (end < to && order.compare(values, rows[start], values, rows[end]) == 0) {
      end++;
    }
    return end;
  }

  /// Follows runs of equal values from chunk to chunk.
  private final class LongestRun {
    private final Lease lease;
    private @Nullable Vector previous;
    private long position;
    private long runStart;
    private long bestStart;
    private long bestLength;

    LongestRun(Lease lease) {
      this.lease = lease;
    }

    void add(Chunk chunk) {
      Vector values = chunk.column(0);
      for (int start = 0, end; start < chunk.rowCount(); start = end) {
        end = endOfRun(values, Rows.all(), start, chunk.rowCount());
        if (start > 0 || previous == null || order.compare(previous, 0, values, 0) != 0) {
          runStart = position;
        }
        position += end - start;
        bestStart = position - runStart > bestLength ? runStart : bestStart;
        bestLength = Math.max(bestLength, position - runStart);
      }
      lease.close();
      previous = values.copy(chunk.rowCount() - 1, 1, lease);
    }
  }
}
