package io.sluice.exec.rows;

import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Loops;

/// Bounds on a column's integers or dictionary codes, and whether it has NULLs.
public record KeyRange(long min, long max, boolean hasNulls) {
  /// The bounds that a vector states without being read. Text must have codes.
  public static KeyRange declared(Vector vector) {
    boolean hasNulls = vector.nulls() != null;
    return vector instanceof LongVector longs
        ? new KeyRange(longs.min(), longs.max(), hasNulls)
        : new KeyRange(0, ((TextVector) vector).entries().count() - 1, hasNulls);
  }

  /// The exact bounds; zero to zero when there is no value.
  public static KeyRange measure(LongVector vector, int count) {
    LongVector tight = Loops.tighten(vector, count);
    boolean hasNulls = false;
    for (int row = 0; vector.nulls() != null && !hasNulls && row < count; row++) {
      hasNulls = vector.isNull(row);
    }
    return new KeyRange(tight.min(), tight.max(), hasNulls);
  }

  /// The number of values, NULL among them, or `Long.MAX_VALUE` for that many or more.
  public long size() {
    long span = max - min;
    return span < 0 || span > Long.MAX_VALUE - 2 ? Long.MAX_VALUE : span + (hasNulls ? 2 : 1);
  }

  public boolean covers(KeyRange other) {
    return min <= other.min && other.max <= max && (hasNulls || !other.hasNulls);
  }

  /// Covers both ranges, with room to spare on a side that grew, so that growing is rare.
  KeyRange widenedTo(KeyRange other) {
    long low = Math.min(min, other.min);
    long high = Math.max(max, other.max);
    long spare = (high - low) >>> 2;
    return new KeyRange(
        low < min ? Math.max(low, Long.MIN_VALUE + spare) - spare : low,
        high > max ? Math.min(high, Long.MAX_VALUE - spare) + spare : high,
        hasNulls || other.hasNulls);
  }

  /// 1 if the value is at most `span` above `first`, read as unsigned, and 0 if not. It has no
  /// branch to mispredict.
  public static int covers(long first, long span, long value) {
    long distance = value - first;
    return (int) (~(~span & distance | ~(span ^ distance) & span - distance) >>> 63);
  }
}
