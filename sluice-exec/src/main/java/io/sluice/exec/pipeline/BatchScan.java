package io.sluice.exec.pipeline;

import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exec.spi.TaskContext;

/// Scan mode BATCH: tasks read whole batches at once. The exchange's indexes become theirs or, with
/// a relay, its producer's.
public final class BatchScan extends ExchangeSource {
  public BatchScan(Subscription subscription) {
    super(subscription);
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new ExchangeSourceReader(task) {
      @Override
      public Signal next() {
        return read();
      }

      @Override
      public long batchNumber() {
        return input.batchNumber();
      }

      @Override
      public BatchIndex batchIndex() {
        return input.batchIndex();
      }
    };
  }
}
