package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeWriter;
import io.sluice.exchange.task.Task;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;

/// Writes into an exchange. When the pipeline numbers its batches, the exchange keeps their order.
public final class ExchangeOutlet implements Outlet {
  private final Exchange exchange;
  private final ExchangeWriter writer;
  private final boolean outlastsReaders;

  public ExchangeOutlet(Exchange exchange) {
    this(exchange, false);
  }

  /// For rows that must all be computed, even once nobody reads them.
  public static Outlet outlastingReaders(Exchange exchange) {
    return new ExchangeOutlet(exchange, true);
  }

  private ExchangeOutlet(Exchange exchange, boolean outlastsReaders) {
    this.exchange = exchange;
    this.outlastsReaders = outlastsReaders;
    writer = exchange.writer();
  }

  @Override
  public Stage newStage(TaskContext context) {
    Task task = Worker.taskOf(context);
    return new Stage() {
      private BatchIndex batch = BatchIndex.FIRST;

      @Override
      public void push(Chunk chunk) {
        writer.write(batch, chunk, task);
      }

      @Override
      public void nextBatch(BatchIndex next) {
        batch = next;
      }

      @Override
      public void updateMinBatchIndex(BatchIndex minimum) {
        writer.advance(minimum);
      }
    };
  }

  @Override
  public void finish(TaskContext task) {
    writer.finish();
  }

  @Override
  public boolean isStarved() {
    return exchange.isStarved() || outlastsReaders && exchange.isAbandoned();
  }

  @Override
  public boolean isWanted() {
    return outlastsReaders || !exchange.isAbandoned();
  }

  @Override
  public void onDemandChange(Runnable listener) {
    exchange.onDemandChange(listener);
  }
}
