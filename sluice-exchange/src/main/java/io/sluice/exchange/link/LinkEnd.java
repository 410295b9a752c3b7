package io.sluice.exchange.link;

import io.sluice.exchange.task.TaskStopped;
import io.sluice.exchange.task.Waiter;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/// Runs one end's steps one at a time, on whichever thread wakes it.
abstract class LinkEnd implements Waiter {
  private final AtomicInteger wakeUps = new AtomicInteger();
  private final Consumer<Throwable> onFailure;

  LinkEnd(Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
  }

  /// Does all that can be done without waiting.
  abstract void step();

  @Override
  public final void wake() {
    if (wakeUps.getAndIncrement() > 0) {
      return;
    }
    for (int served = 1; served > 0; served = wakeUps.addAndGet(-served)) {
      guarded(this::step);
    }
  }

  /// A link's failure belongs to its query, not to the thread that happened to run it.
  final void guarded(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error failure) {
      if (!(failure instanceof TaskStopped)) {
        onFailure.accept(failure);
      }
    }
  }
}
