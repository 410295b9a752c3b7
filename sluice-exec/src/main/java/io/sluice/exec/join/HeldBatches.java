package io.sluice.exec.join;

import io.sluice.exchange.BatchIndex;
import java.util.PriorityQueue;
import java.util.Queue;

/// Keeps one branch's minimum batch index from passing the batches that an operator has yet to put
/// rows into, although its source is done with them. Thread-safe.
final class HeldBatches {
  private final Queue<BatchIndex> held = new PriorityQueue<>();
  private BatchIndex ofSource = BatchIndex.FIRST;

  /// Before the source's minimum has passed it.
  synchronized void hold(BatchIndex batch) {
    held.add(batch);
  }

  /// Takes the source's minimum, and returns the one to pass on.
  synchronized BatchIndex raise(BatchIndex minimum) {
    ofSource = ofSource.isBefore(minimum) ? minimum : ofSource;
    BatchIndex least = held.peek();
    return least != null && least.isBefore(ofSource) ? least : ofSource;
  }

  /// Returns the minimum to pass on.
  synchronized BatchIndex release(BatchIndex batch) {
    held.remove(batch);
    return raise(ofSource);
  }
}
