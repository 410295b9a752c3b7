package io.sluice.plan;

import java.util.List;

/// The settings that steer one statement's plan. Apart from the order of rows, none changes an
/// answer.
///
/// @param aggregateShape from 1 to 3, or 0 to choose by cost
/// @param broadcastLimit the most bytes of a broadcast that has an alternative
/// @param streamMinRows the fewest rows worth splitting hot keys, using ranges, or a diagnosis
public record Tuning(
    int nodeCount,
    boolean preserveInsertionOrder,
    List<String> disabledRewrites,
    int joinCollapseLimit,
    boolean fastQueryShipping,
    boolean streams,
    boolean broadcast,
    int aggregateShape,
    SkewOption skew,
    boolean adaptiveStream,
    boolean runtimeFilter,
    boolean rangedWindow,
    boolean functionCache,
    long broadcastLimit,
    long streamMinRows) {
  public static final int NO_COLLAPSE_LIMIT = Integer.MAX_VALUE;
  public static final long DEFAULT_BROADCAST_LIMIT = 64 << 20;
  public static final long DEFAULT_STREAM_MIN_ROWS = 100_000;

  /// Where hot keys may come from.
  public enum SkewOption {
    /// Hints, statistics and observed counts.
    NORMAL,
    /// Hints and observed counts.
    LAZY,
    OFF
  }

  /// All other settings as a new session has them.
  public static Tuning of(
      int nodeCount, boolean preserveInsertionOrder, String... disabledRewrites) {
    return new Tuning(
        nodeCount,
        preserveInsertionOrder,
        List.of(disabledRewrites),
        NO_COLLAPSE_LIMIT,
        true,
        true,
        true,
        0,
        SkewOption.NORMAL,
        true,
        true,
        true,
        true,
        DEFAULT_BROADCAST_LIMIT,
        DEFAULT_STREAM_MIN_ROWS);
  }

  /// For a Remote Query.
  public Tuning withoutStreams() {
    return new Tuning(
        nodeCount,
        preserveInsertionOrder,
        disabledRewrites,
        joinCollapseLimit,
        fastQueryShipping,
        false,
        broadcast,
        aggregateShape,
        skew,
        adaptiveStream,
        runtimeFilter,
        rangedWindow,
        functionCache,
        broadcastLimit,
        streamMinRows);
  }
}
