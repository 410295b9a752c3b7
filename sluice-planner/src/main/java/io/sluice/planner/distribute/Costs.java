package io.sluice.planner.distribute;

/// The time that work takes, for each byte on the busiest node. Only the ratios matter.
public final class Costs {
  static final double PROBE = 1;

  /// Putting rows into a hash table, or sorting them.
  static final double BUILD = 3;

  /// Encoding, sending and decoding.
  static final double NETWORK = 4;

  static final double HASH = 0.5;

  /// What a stream takes however little it carries.
  static final double STREAM_START = 64 * 1024;

  /// One probe of a small table. A join's own work is counted in those.
  public static final double ONE_PROBE = 16;

  private static final double PROBES_PER_BUILT_ROW = 3;
  private static final double PROBES_PER_BUILT_LONG = 0.6;
  private static final double PROBES_PER_PAIR = 0.5;

  /// A table of this many rows doubles the cost of a probe, by missing the cache.
  private static final double LARGE_TABLE_ROWS = 1_000_000;

  private Costs() {}

  /// In probes, for each row of so many `long`s.
  public static double building(double longs) {
    return PROBES_PER_BUILT_ROW + PROBES_PER_BUILT_LONG * longs;
  }

  /// In probes, for each left row. Without an equality it meets every built row.
  public static double probing(double builtRows, boolean isHashed) {
    return isHashed ? 1 + Math.min(2, builtRows / LARGE_TABLE_ROWS) : PROBES_PER_PAIR * builtRows;
  }
}
