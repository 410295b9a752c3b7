package io.sluice.cluster.coordination;

import java.time.Duration;

/// How long coordination waits. A coordinator that dies together with ZooKeeper's leader is
/// replaced after [#QUORUM_SILENCE], an election and [#SESSION], which must add up to well under 15
/// seconds.
final class Timing {
  /// ZooKeeper's unit of time. Sessions expire at its multiples.
  static final Duration TICK = Duration.ofMillis(500);

  /// After which the members of an ensemble give up on each other.
  static final Duration QUORUM_SILENCE = Duration.ofSeconds(3);

  /// For a member of an ensemble to catch up with a new leader.
  static final Duration QUORUM_CATCH_UP = Duration.ofSeconds(10);

  /// After which a silent process counts as dead.
  static final Duration SESSION = Duration.ofSeconds(6);

  /// It is shorter than a session, so waiting it out does not delay a standby.
  static final Duration LEASE = Duration.ofSeconds(4);

  static final Duration RENEWAL = Duration.ofSeconds(1);

  /// How long a request is tried again, and a term lasts without a renewal. A client whose server
  /// hangs can take two thirds of it to find another.
  static final Duration PATIENCE = Duration.ofSeconds(12);

  static final Duration RETRY = Duration.ofMillis(100);

  private Timing() {}

  static int ticks(Duration span) {
    return (int) span.dividedBy(TICK);
  }

  static boolean hasPassed(Duration span, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= span.toNanos();
  }
}
