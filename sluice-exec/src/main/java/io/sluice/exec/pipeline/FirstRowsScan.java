package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exec.spi.TaskContext;

/// Gives one task the first rows of an exchange in their producer's batches, and then leaves.
public final class FirstRowsScan extends ExchangeSource {
  private final long count;

  /// The subscription is a relay.
  public FirstRowsScan(Subscription subscription, long count) {
    super(subscription);
    this.count = count;
  }

  @Override
  public int open(TaskContext task) {
    return 1;
  }

  @Override
  public Reader newReader(TaskContext context) {
    return new ExchangeSourceReader(context) {
      private long rowsLeft = count;
      private int rowCount;
      private boolean isCut;

      @Override
      public Signal next() {
        isCut = rowsLeft == 0;
        Signal signal = isCut ? Signal.END : read();
        if (signal == Signal.CHUNK) {
          rowCount = (int) Math.min(rowsLeft, super.chunk().rowCount());
          rowsLeft -= rowCount;
        }
        return signal;
      }

      @Override
      public Chunk chunk() {
        return super.chunk().slice(0, rowCount, context.scratch());
      }

      // The batch in which the rows were cut is the last.
      @Override
      public long batchNumber() {
        return input.batchNumber() + (isCut && count > 0 ? 1 : 0);
      }

      @Override
      public BatchIndex batchIndex() {
        return input.batchIndex();
      }
    };
  }
}
