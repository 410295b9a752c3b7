package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// Lets any thread stop one statement, before it starts or while it runs.
public final class Cancellation {
  private final CompletableFuture<SluiceException> reason = new CompletableFuture<>();
  private final Duration timeout;

  public Cancellation() {
    this(Duration.ZERO);
  }

  /// A timeout other than zero also stops the statement, counted from its start.
  public Cancellation(Duration timeout) {
    this.timeout = timeout;
  }

  public void cancel() {
    stop("user request");
  }

  void terminate() {
    reason.complete(
        new SluiceException(
            SqlState.ADMIN_SHUTDOWN, "terminating connection due to administrator command"));
  }

  Duration timeout() {
    return timeout;
  }

  void timeOut() {
    stop("statement timeout");
  }

  /// Runs the action on the thread that cancels, or at once if that has happened.
  void onCancel(Consumer<SluiceException> action) {
    var _ = reason.thenAccept(action);
  }

  private void stop(String cause) {
    reason.complete(
        new SluiceException(SqlState.QUERY_CANCELED, "canceling statement due to " + cause));
  }
}
