package io.sluice.server.wire;

import io.sluice.engine.Cancellation;
import org.jspecify.annotations.Nullable;

/// Passes a request to cancel on to the statement that a connection is working on. One that comes
/// while it waits for its client has no effect. Thread-safe.
final class Canceller {
  private @Nullable Cancellation current;
  private boolean isWorking;
  private boolean isPending;

  /// A request counts from here until [#rest], even if it falls between two statements.
  synchronized void work() {
    isWorking = true;
  }

  synchronized void rest() {
    isWorking = false;
    isPending = false;
    current = null;
  }

  /// For the next statement.
  Cancellation next() {
    Cancellation next = new Cancellation();
    watch(next);
    return next;
  }

  /// Makes this the one to cancel.
  void watch(Cancellation next) {
    boolean cancels;
    synchronized (this) {
      current = next;
      cancels = isPending;
    }
    if (cancels) {
      next.cancel();
    }
  }

  void cancel() {
    Cancellation target;
    synchronized (this) {
      isPending = isWorking;
      target = current;
    }
    if (target != null) {
      target.cancel();
    }
  }
}
