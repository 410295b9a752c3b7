package io.sluice.exec.pipeline;

import static java.util.Objects.requireNonNull;

import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exec.spi.TaskContext;
import org.jspecify.annotations.Nullable;

/// Reads an exchange with one task, and keeps each batch's producer index. A data node gets only
/// some of the batches that are written to a table, and their indexes order them among all nodes'.
public final class RelayScan extends ExchangeSource {
  public RelayScan(Subscription subscription) {
    super(subscription);
  }

  @Override
  public int open(TaskContext task) {
    return 1;
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new ExchangeSourceReader(task) {
      private long batchCount;
      private @Nullable BatchIndex batch;
      private boolean holdsChunk;

      @Override
      public Signal next() {
        if (!holdsChunk && read() == Signal.END) {
          batchCount++;
          return Signal.END;
        }
        holdsChunk = !input.producerBatch().equals(batch);
        if (!holdsChunk) {
          return Signal.CHUNK;
        }
        batch = input.producerBatch();
        batchCount++;
        return Signal.BATCH_ADVANCED;
      }

      @Override
      public long batchNumber() {
        return batchCount - 1;
      }

      @Override
      public BatchIndex batchIndex() {
        return requireNonNull(batch);
      }
    };
  }
}
