package io.sluice.storage;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.FrequentKeys;
import io.sluice.exec.aggregate.DistinctSketch;
import io.sluice.plan.catalog.Statistics;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Facts about one column of some segments, which merge with those of other segments and nodes.
///
/// @param valueBytes the size of the values that are not NULL, uncompressed
/// @param min with `max`, boxed like a literal. Both are null without values, and for intervals and
///   bytes. They leave out NaN, and long strings are cut short.
/// @param sketch for the number of distinct values
/// @param commonValues the most frequent first
public record ColumnSummary(
    long rowCount,
    long nullCount,
    long valueBytes,
    @Nullable Object min,
    @Nullable Object max,
    byte[] sketch,
    List<FrequentKeys.Count> commonValues) {
  public static final ColumnSummary EMPTY =
      new ColumnSummary(0, 0, 0, null, null, new byte[DistinctSketch.BYTES], List.of());

  public ColumnSummary merge(ColumnSummary other) {
    byte[] union = sketch.clone();
    DistinctSketch.addAll(union, 0, other.sketch, 0);
    return new ColumnSummary(
        rowCount + other.rowCount,
        nullCount + other.nullCount,
        valueBytes + other.valueBytes,
        least(min, other.min),
        greatest(max, other.max),
        union,
        CommonValues.merge(commonValues, other.commonValues));
  }

  public Statistics.ColumnStatistics toStatistics(SqlType type) {
    long valueCount = rowCount - nullCount;
    double distinct = Math.min(Math.rint(DistinctSketch.estimate(sketch, 0)), (double) valueCount);
    if (min instanceof Long low && max instanceof Long high && high - low >= 0) {
      distinct = Math.min(distinct, high - low + 1.0);
    }
    return new Statistics.ColumnStatistics(
        distinct,
        rowCount == 0 ? 0 : (double) nullCount / rowCount,
        valueCount == 0 ? Long.BYTES * type.lanes() : (double) valueBytes / valueCount,
        min,
        max,
        CommonValues.toStatistics(commonValues, rowCount));
  }

  static @Nullable Object least(@Nullable Object left, @Nullable Object right) {
    return left == null || right != null && compare(left, right) > 0 ? right : left;
  }

  static @Nullable Object greatest(@Nullable Object left, @Nullable Object right) {
    return left == null || right != null && compare(left, right) < 0 ? right : left;
  }

  private static int compare(Object left, Object right) {
    return switch (left) {
      case Boolean flag -> flag.compareTo((Boolean) right);
      case Long number -> number.compareTo((Long) right);
      case Double number -> number.compareTo((Double) right);
      case BigDecimal number -> number.compareTo((BigDecimal) right);
      default -> Arrays.compareUnsigned(utf8(left), utf8(right));
    };
  }

  private static byte[] utf8(Object string) {
    return ((String) string).getBytes(StandardCharsets.UTF_8);
  }
}
