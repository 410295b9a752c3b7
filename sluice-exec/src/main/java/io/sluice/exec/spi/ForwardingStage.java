package io.sluice.exec.spi;

import io.sluice.exchange.BatchIndex;

/// The stage of an operator, which passes batch boundaries on to the next stage.
public abstract class ForwardingStage implements Stage {
  protected final Stage next;

  protected ForwardingStage(Stage next) {
    this.next = next;
  }

  /// Pushes any rows that were held back.
  protected void flush() {}

  @Override
  public final void nextBatch(BatchIndex batch) {
    flush();
    next.nextBatch(batch);
  }

  @Override
  public final void updateMinBatchIndex(BatchIndex minimum) {
    next.updateMinBatchIndex(minimum);
  }

  @Override
  public final void finish() {
    flush();
    next.finish();
  }
}
