package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.task.Task;
import io.sluice.exec.spi.TaskContext;

/// A source that reads an exchange, and leaves it when its pipeline ends.
abstract class ExchangeSource implements Source {
  private final Subscription subscription;

  ExchangeSource(Subscription subscription) {
    this.subscription = subscription;
  }

  @Override
  public int open(TaskContext task) {
    return Integer.MAX_VALUE;
  }

  @Override
  public void close() {
    subscription.cancel();
  }

  abstract class ExchangeSourceReader implements Reader {
    final Task task;
    final ExchangeReader input;
    private final Runnable await;

    ExchangeSourceReader(TaskContext context) {
      task = Worker.taskOf(context);
      input = subscription.newReader(task);
      await = task::await;
    }

    final Signal read() {
      return input.next(await);
    }

    @Override
    public Chunk chunk() {
      return input.chunk().chunk();
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
