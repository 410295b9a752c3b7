package io.sluice.exec.aggregate;

import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import java.util.List;
import java.util.function.Function;

/// Computes an aggregate's results from its folds.
@FunctionalInterface
interface Formula {
  /// One task's way from chunks of all states to the call's results, which lie in its scratch.
  ///
  /// @param slots one for each of the call's folds
  Function<Chunk, Vector> bind(AggregateCall call, List<Slot> slots, TaskContext task);

  /// The call's own formula, whose errors point at the call.
  static Function<Chunk, Vector> of(AggregateCall call, List<Slot> slots, TaskContext task) {
    Function<Chunk, Vector> results =
        Aggregates.folded(call.function()).formula().bind(call, slots, task);
    return states -> {
      try {
        return results.apply(states);
      } catch (SluiceException error) {
        throw error.at(call.position().offset());
      }
    };
  }
}
