package io.sluice.exec.join;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyRange;
import java.nio.ByteBuffer;

/// What is known of one key column of a build side, before its values are.
///
/// @param count at least the number of distinct values
/// @param min with `max`, bounds the values of a type that compares as a `long`
public record KeySummary(long count, long min, long max, boolean hasNull) {
  public static final int BYTES = 3 * Long.BYTES + 1;

  public static final KeySummary EMPTY = new KeySummary(0, Long.MAX_VALUE, Long.MIN_VALUE, false);

  /// Rules out no value.
  public static final KeySummary UNKNOWN =
      new KeySummary(Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, true);

  static KeySummary of(SqlType type, Vector values, int rowCount) {
    if (rowCount == 0) {
      return EMPTY;
    }
    if (!type.comparesAsLong()) {
      return new KeySummary(rowCount, Long.MIN_VALUE, Long.MAX_VALUE, values.nulls() != null);
    }
    KeyRange range = KeyRange.measure((LongVector) values, rowCount);
    return new KeySummary(
        Math.min(rowCount, range.size()), range.min(), range.max(), range.hasNulls());
  }

  public static KeySummary read(ByteBuffer in) {
    return new KeySummary(in.getLong(), in.getLong(), in.getLong(), in.get() != 0);
  }

  public void write(ByteBuffer out) {
    out.putLong(count).putLong(min).putLong(max).put((byte) (hasNull ? 1 : 0));
  }

  public KeySummary union(KeySummary other) {
    return new KeySummary(
        count + other.count,
        Math.min(min, other.min),
        Math.max(max, other.max),
        hasNull || other.hasNull);
  }
}
