package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;

/// Computes an aggregate from all of a group's rows. It serves one task.
@FunctionalInterface
interface Collector {
  /// Appends the result for the rows that `rows` lists from `from` up to `to`, which may be none.
  /// Whatever it takes from the task's scratch is given back afterwards.
  void collect(Chunk arguments, int[] rows, int from, int to, VectorBuilder results);

  /// Gives NULL for a group without rows.
  static Collector orNull(Collector collector) {
    return (arguments, rows, from, to, results) -> {
      if (from == to) {
        results.appendNull();
      } else {
        collector.collect(arguments, rows, from, to, results);
      }
    };
  }

  @FunctionalInterface
  interface Factory {
    Collector create(AggregateCall call, TaskContext task);

    /// Whether the call's rows must come in its order.
    default boolean needsOrder(AggregateCall call) {
      return true;
    }
  }
}
