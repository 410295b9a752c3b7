package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Why a statement must stop: a cancellation, its timeout, a failure or its closing. The first
/// reason counts. Thread-safe.
final class StopSignal {
  private final CompletableFuture<SluiceException> reason = new CompletableFuture<>();

  /// Set by a cancellation or by the commit, whichever comes first. The other then has no effect.
  private final AtomicBoolean isDecided = new AtomicBoolean();

  private final @Nullable Future<?> timer;

  /// @param timeoutMillis the session's, or 0 for none
  StopSignal(Database database, long timeoutMillis, Cancellation cancellation, Runnable onCancel) {
    cancellation.onCancel(
        cause -> {
          if (isDecided.compareAndSet(false, true)) {
            onCancel.run();
            reason.complete(cause);
          }
        });
    OptionalLong millis =
        LongStream.of(timeoutMillis, cancellation.timeout().toMillis())
            .filter(limit -> limit > 0)
            .min();
    timer = millis.isEmpty() ? null : database.schedule(cancellation::timeOut, millis.getAsLong());
  }

  /// Returns whether this was the first reason.
  boolean raise(SluiceException cause) {
    return reason.complete(cause);
  }

  boolean isRaised() {
    return reason.isDone();
  }

  SluiceException reason() {
    return reason.join();
  }

  void throwIfRaised() {
    if (isRaised()) {
      throw reason();
    }
  }

  void whenRaised(Consumer<SluiceException> action) {
    var _ = reason.thenAccept(action);
  }

  /// Throws if the statement has been cancelled. From then on it cannot be.
  void passPointOfNoReturn() {
    if (!isDecided.compareAndSet(false, true)) {
      throw reason();
    }
  }

  void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
