package io.sluice.server.wire;

import java.time.Duration;

/// What a server allows its clients.
///
/// @param loginTime from connecting until the password has been checked
/// @param idleTime without a message, outside a transaction
/// @param stallTime without a message inside a transaction, or without taking any of a reply
public record Limits(int connections, Duration loginTime, Duration idleTime, Duration stallTime) {
  public static final Limits DEFAULT =
      new Limits(500, Duration.ofSeconds(30), Duration.ofHours(8), Duration.ofHours(1));

  static final int MESSAGE_BYTES = 64 << 20;

  /// Of a message before the login, and of one that holds no SQL or values.
  static final int SMALL_MESSAGE_BYTES = 10_000;

  /// Of prepared statements, and of portals, on one connection.
  static final int NAMED_OBJECTS = 10_000;

  public Limits withConnections(int other) {
    return new Limits(other, loginTime, idleTime, stallTime);
  }

  public Limits withIdleTime(Duration other) {
    return new Limits(
        connections, loginTime, other, other.compareTo(stallTime) < 0 ? other : stallTime);
  }
}
