package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.task.Stopwatch;
import io.sluice.exec.spi.Stage;
import java.util.concurrent.atomic.LongAdder;

/// Stands between an operator and the one that takes its rows. It counts the rows, and moves the
/// task's [Stopwatch] from the one to the other and back.
record ProfilingStage(Stage next, LongAdder rows, LongAdder producerNanos, LongAdder consumerNanos)
    implements Stage {
  @Override
  public void push(Chunk chunk) {
    rows.add(chunk.rowCount());
    Stopwatch.switchTo(consumerNanos);
    next.push(chunk);
    Stopwatch.switchTo(producerNanos);
  }

  @Override
  public void nextBatch(BatchIndex batch) {
    Stopwatch.switchTo(consumerNanos);
    next.nextBatch(batch);
    Stopwatch.switchTo(producerNanos);
  }

  @Override
  public void updateMinBatchIndex(BatchIndex minimum) {
    Stopwatch.switchTo(consumerNanos);
    next.updateMinBatchIndex(minimum);
    Stopwatch.switchTo(producerNanos);
  }

  /// It does not switch back, since all that is left for the task is to finish its sink.
  @Override
  public void finish() {
    Stopwatch.switchTo(consumerNanos);
    next.finish();
  }
}
