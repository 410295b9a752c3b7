package io.sluice.exec.aggregate;

import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;

/// The first of the most frequent values. The rows come sorted, and without NULLs.
final class Mode {
  private Mode() {}

  static Collector collector(AggregateCall call, TaskContext task) {
    ValueOrder order = ValueOrder.of(call.output().type());
    return Collector.orNull(
        (arguments, rows, from, to, results) -> {
          Vector values = arguments.column(0);
          int bestStart = from;
          int bestLength = 0;
          int start = from;
          for (int i = from + 1; i <= to; i++) {
            if (i == to || order.compare(values, rows[start], values, rows[i]) != 0) {
              bestStart = i - start > bestLength ? start : bestStart;
              bestLength = Math.max(bestLength, i - start);
              start = i;
            }
          }
          results.append(values, rows[bestStart], 1);
        });
  }
}
