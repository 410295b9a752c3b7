package io.sluice.exec.spi;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;

/// One task's part of an operator or a sink. Chunks are pushed through a chain of stages.
public interface Stage {
  /// Takes a borrowed chunk that is not empty.
  void push(Chunk chunk);

  /// Ends the task's current batch and begins a later one. When the rows have an order, this comes
  /// before the first chunk, and last with [BatchIndex#END]; otherwise never. A stage that holds
  /// rows back passes them on first.
  default void nextBatch(BatchIndex batch) {}

  /// Follows each [#nextBatch], once the old batch is closed: no task will push a row of a batch
  /// before `minimum`. It must not wait for room.
  default void updateMinBatchIndex(BatchIndex minimum) {}

  /// This task has no more rows. Not called after a failure.
  default void finish() {}
}
