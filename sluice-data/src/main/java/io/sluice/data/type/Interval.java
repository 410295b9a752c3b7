package io.sluice.data.type;

/// A span of time. In a vector the low lane has the microseconds, and the high lane the months
/// above the days.
public record Interval(int months, int days, long micros) {
  public static final long MICROS_PER_DAY = 86_400_000_000L;

  public static Interval ofLanes(long low, long high) {
    return new Interval((int) (high >> 32), (int) high, low);
  }

  public long highLane() {
    return (long) months << 32 | Integer.toUnsignedLong(days);
  }

  /// Intervals compare and hash by this, then by [#microsOfLastDay], with 30 days to a month.
  public long wholeDays() {
    return months * 30L + days + Math.floorDiv(micros, MICROS_PER_DAY);
  }

  public long microsOfLastDay() {
    return Math.floorMod(micros, MICROS_PER_DAY);
  }
}
