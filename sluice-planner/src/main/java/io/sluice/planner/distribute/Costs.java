package io.sluice.planner.distribute;

/// The time that work takes, for each byte on the busiest node. Only the ratios matter.
final class Costs {
  static final double PROBE = 1;

  /// Putting rows into a hash table, or sorting them.
  static final double BUILD = 3;

  /// Encoding, sending and decoding.
  static final double NETWORK = 4;

  static final double HASH = 0.5;

  /// What a stream takes however little it carries.
  static final double STREAM_START = 64 * 1024;

  private Costs() {}
}
