package io.sluice.data.type;

import java.time.ZoneId;
import java.time.ZoneOffset;

/// The time as one statement sees it, the same on every node.
///
/// @param transactionMicros `now()`
public record SessionClock(long transactionMicros, long statementMicros, ZoneId zone) {
  /// For work that does not ask what time it is.
  public static final SessionClock UTC = stoppedIn(ZoneOffset.UTC);

  public static SessionClock stoppedIn(ZoneId zone) {
    return new SessionClock(0, 0, zone);
  }
}
