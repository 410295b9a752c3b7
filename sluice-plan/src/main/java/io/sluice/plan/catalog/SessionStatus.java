package io.sluice.plan.catalog;

import java.net.InetSocketAddress;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// An open session, as one user may see it.
///
/// @param details null for one who may not see them
public record SessionStatus(
    int pid, long userId, String user, String application, @Nullable Details details) {
  public enum State {
    ACTIVE("active"),
    IDLE("idle"),
    IN_TRANSACTION("idle in transaction"),
    ABORTED("idle in transaction (aborted)");

    private final String label;

    State(String label) {
      this.label = label;
    }

    /// PostgreSQL's.
    public String label() {
      return label;
    }
  }

  /// @param client null inside this process
  /// @param query its running statement or else its last, and empty before the first
  public record Details(
      State state,
      @Nullable InetSocketAddress client,
      Instant start,
      @Nullable Instant transactionStart,
      @Nullable Instant queryStart,
      String query) {}
}
