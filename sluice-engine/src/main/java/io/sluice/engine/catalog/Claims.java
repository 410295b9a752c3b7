package io.sluice.engine.catalog;

import io.sluice.exchange.task.Caller;
import io.sluice.plan.catalog.RelationName;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/// The first of two conflicting transactions to commit wins. The loser may claim the relations for
/// its next attempt; other commits to them then wait, so that it cannot lose for ever. Thread-safe.
final class Claims {
  private static final long CANCELLATION_CHECK_MILLIS = 20;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Set<RelationName> claimed = ConcurrentHashMap.newKeySet();

  /// @param checkCancelled throws to end the wait
  void take(Set<RelationName> names, Runnable checkCancelled) {
    whenFree(names, checkCancelled, () -> claimed.addAll(names));
  }

  void awaitFree(Supplier<Set<RelationName>> names, Runnable checkCancelled) {
    if (!claimed.isEmpty()) {
      whenFree(names.get(), checkCancelled, () -> {});
    }
  }

  void giveUp(Set<RelationName> names) {
    lock.lock();
    try {
      claimed.removeAll(names);
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void whenFree(Set<RelationName> names, Runnable checkCancelled, Runnable action) {
    lock.lock();
    try {
      while (!Collections.disjoint(claimed, names)) {
        checkCancelled.run();
        var _ = changed.await(CANCELLATION_CHECK_MILLIS, TimeUnit.MILLISECONDS);
      }
      action.run();
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    } finally {
      lock.unlock();
    }
  }
}
