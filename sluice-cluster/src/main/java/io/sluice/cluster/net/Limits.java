package io.sluice.cluster.net;

import java.time.Duration;

/// What an endpoint puts up with. All processes of a cluster should have the same.
///
/// @param silence after which a peer is lost. A handshake may take twice as long.
/// @param maxStrangers connections that have proved nothing yet; one more closes the oldest
/// @param encryptsLoopback whether even connections within one machine use TLS
public record Limits(
    int maxMessageBytes, Duration silence, int maxStrangers, boolean encryptsLoopback) {
  public static final Limits DEFAULT = new Limits(1 << 30, Duration.ofSeconds(5), 128, false);

  /// How many heartbeats are sent in the time that silence may last.
  static final int BEATS = 10;

  /// What may have been read from one peer and not delivered yet, before reading pauses.
  static final int MAX_UNDELIVERED_BYTES = 32 << 20;

  long beatNanos() {
    return silence.toNanos() / BEATS;
  }

  /// Credits keep streams far below it, so a peer that lets this much pile up is cut off.
  int maxUnsentBytes() {
    return Math.clamp(2L * maxMessageBytes, 0, Integer.MAX_VALUE);
  }
}
