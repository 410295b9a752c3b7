package io.sluice.exchange;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.task.Task;
import io.sluice.exchange.task.Waiter;

/// The producers' side of an exchange, for one epoch: after a reset it changes nothing. Any number
/// of tasks may share it.
public final class ExchangeWriter {
  private final Exchange exchange;
  private final int epoch;

  ExchangeWriter(Exchange exchange, int epoch) {
    this.exchange = exchange;
    this.epoch = epoch;
  }

  public int epoch() {
    return epoch;
  }

  /// Appends a copy of a borrowed chunk, waiting for room unless demand overrides that. An exchange
  /// without indexes takes [BatchIndex#FIRST].
  public void write(BatchIndex batch, Chunk borrowed, Task task) {
    if (exchange.isAbandoned()) {
      return;
    }
    SealedChunk chunk = SealedChunk.copyOf(borrowed, exchange.account());
    try {
      while (!exchange.tryAppend(epoch, batch, chunk, task)) {
        task.await();
      }
    } finally {
      chunk.release();
    }
  }

  /// Whether a writer of the batch would be admitted now. If not, the waiter is woken when it may
  /// be.
  public boolean admits(BatchIndex batch, Waiter waiter) {
    return exchange.tryAppend(epoch, batch, null, waiter);
  }

  /// Appends a chunk that was admitted in advance, without waiting. The caller keeps its reference.
  public void writeAdmitted(BatchIndex batch, SealedChunk chunk) {
    exchange.tryAppend(epoch, batch, chunk, null);
  }

  /// Says that no chunk of a batch before `minimum` will come. It never waits.
  public void advance(BatchIndex minimum) {
    exchange.advance(epoch, minimum);
  }

  public void finish() {
    advance(BatchIndex.END);
  }
}
