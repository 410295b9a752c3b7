package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;

/// Computes an aggregate from all of a group's rows. It serves one task.
interface Collector {
  /// Appends the result for the rows that `rows` lists from `from` up to `to`, which may be none.
  /// Whatever it takes from the task's scratch is given back afterwards.
  void collect(Chunk arguments, int[] rows, int from, int to, VectorBuilder results);

  /// The same for a group that does not fit in memory. Its rows come in the call's order.
  void collect(SpilledArguments arguments, VectorBuilder results);

  @FunctionalInterface
  interface Factory {
    Collector create(AggregateCall call, TaskContext task);

    /// Whether rows in memory must come in the call's order.
    default boolean needsOrder(AggregateCall call) {
      return true;
    }
  }
}
