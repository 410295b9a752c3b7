package io.sluice.plan.catalog;

import io.sluice.data.error.SqlState;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A statement that is running or has ended, as one user may see it.
///
/// @param pid its session's id
/// @param details null for one who may not see them
public record QueryStatus(
    long id,
    int pid,
    String user,
    State state,
    Instant start,
    Duration duration,
    @Nullable Details details) {
  public enum State {
    /// It waits for memory.
    QUEUED,
    RUNNING,
    /// It has been stopped, and ends when its client next asks for rows.
    CANCELLING,
    FINISHED,
    FAILED,
    CANCELLED;

    public boolean hasEnded() {
      return compareTo(FINISHED) >= 0;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /// @param text its start, without any password
  /// @param rows fetched or written
  /// @param peakBytes the sum of each node's peak
  public record Details(
      String text, long rows, long peakBytes, long spilledBytes, @Nullable Failure failure) {}

  public record Failure(SqlState state, String message) {}
}
