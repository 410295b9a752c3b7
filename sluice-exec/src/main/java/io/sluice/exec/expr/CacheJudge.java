package io.sluice.exec.expr;

/// Decides, from what calls have cost and how often their arguments came again, whether a cache is
/// worth its lookups. When it is not, the cache rests, and each failed try costs a small share of
/// the time until the next.
final class CacheJudge {
  private static final double NANOS_PER_KEY_COLUMN = 8;
  private static final double NANOS_PER_KEY_BYTE = 0.3;

  /// Adding an entry costs about so many lookups.
  private static final int LOOKUPS_PER_ENTRY = 4;

  /// Calls this slow hardly feel a cache that outgrows the processor's.
  private static final double SLOW_CALL_NANOS = 4000;

  private static final long MAX_BYTES = 4 << 20;
  private static final long MAX_BYTES_OF_SLOW_CALLS = 64 << 20;

  /// A rest lasts this many times as long as all tries have taken.
  private static final int REST_FACTOR = 100;

  /// Calls are timed anew once lookups have taken this many times as long as that would.
  private static final int TRIAL_FACTOR = 8;

  private double callNanos = Double.POSITIVE_INFINITY;
  private double lookupNanos;
  private double nanosSinceTrial;
  private double wastedNanos;
  private double restNanos;
  private long rows;
  private long misses;

  /// Whether these rows do without the cache. That also times a function of which a few misses,
  /// perhaps before it was compiled, have said little.
  boolean callsDirectly(int rowCount) {
    if (restNanos > 0) {
      return true;
    }
    boolean isTrial = nanosSinceTrial > TRIAL_FACTOR * callNanos * rowCount;
    nanosSinceTrial = isTrial ? 0 : nanosSinceTrial;
    return isTrial;
  }

  void called(int rowCount, long nanos) {
    callNanos = (double) nanos / rowCount;
    restNanos = Math.max(restNanos - nanos, 0);
  }

  void lookedUp(int rowCount, int missCount, int keyColumns, long textBytes) {
    lookupNanos = NANOS_PER_KEY_COLUMN * keyColumns + NANOS_PER_KEY_BYTE * textBytes / rowCount;
    nanosSinceTrial += lookupNanos * rowCount;
    rows += rowCount;
    misses += missCount;
  }

  /// The results of the last calls were of no use.
  void discarded(int rowCount) {
    wastedNanos += callNanos * rowCount;
  }

  long maxBytes() {
    return callNanos < SLOW_CALL_NANOS ? MAX_BYTES : MAX_BYTES_OF_SLOW_CALLS;
  }

  /// Whether even a cache that always hit would lose.
  boolean callsAreCheap() {
    return callNanos < lookupNanos;
  }

  /// Judges a cache that has been emptied.
  void endTry() {
    double spent = lookupNanos * (rows + LOOKUPS_PER_ENTRY * misses);
    if ((rows - misses) * callNanos <= spent) {
      wastedNanos += spent;
      restNanos = REST_FACTOR * wastedNanos;
    }
    rows = 0;
    misses = 0;
  }
}
