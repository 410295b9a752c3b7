package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// Finds the least and greatest of a column's stored values, for readers to prune by.
final class ColumnBounds {
  private static final int MAX_BOUND_BYTES = 256;

  private ColumnBounds() {}

  /// Leaves them out where they would mislead or be large.
  static void record(StoredColumn column, Vector values, int count, Statistics statistics) {
    TypeKind kind = column.type().kind();
    if (count == 0 || kind == TypeKind.INTERVAL) {
      return;
    }
    if (values instanceof TextVector text) {
      recordStrings(text, count, kind == TypeKind.NUMERIC, statistics);
      return;
    }
    long[] lane = ((LongVector) values).values();
    long[] bounds = kind.isFloat() ? floatBounds(lane, count) : integerBounds(lane, count);
    if (bounds != null) {
      statistics.setMin_value(plain(column.physicalType(), bounds, 0));
      statistics.setMax_value(plain(column.physicalType(), bounds, 1));
    }
  }

  private static long[] integerBounds(long[] lane, int count) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, lane[i]);
      max = Math.max(max, lane[i]);
    }
    return new long[] {min, max};
  }

  private static long @Nullable [] floatBounds(long[] lane, int count) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, Double.longBitsToDouble(lane[i]));
      max = Math.max(max, Double.longBitsToDouble(lane[i]));
    }
    // The format asks for bounds that take in both zeros.
    return Double.isNaN(min)
        ? null
        : new long[] {
          Double.doubleToRawLongBits(min == 0 ? -0.0 : min),
          Double.doubleToRawLongBits(max == 0 ? 0.0 : max)
        };
  }

  private static byte[] plain(Type type, long[] bounds, int index) {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, Long.BYTES);
    PlainEncoder.write(type, new LongVector(bounds, null), index, index + 1, out);
    return Arrays.copyOf(out.bytes(), out.length());
  }

  private static void recordStrings(
      TextVector text, int count, boolean isSigned, Statistics statistics) {
    int least = 0;
    int greatest = 0;
    for (int i = 1; i < count; i++) {
      if (compare(text, i, least, isSigned) < 0) {
        least = i;
      } else if (compare(text, i, greatest, isSigned) > 0) {
        greatest = i;
      }
    }
    if (Math.max(text.byteCount(least, 1), text.byteCount(greatest, 1)) <= MAX_BOUND_BYTES) {
      statistics.setMin_value(Arrays.copyOfRange(text.bytes(), text.start(least), text.end(least)));
      statistics.setMax_value(
          Arrays.copyOfRange(text.bytes(), text.start(greatest), text.end(greatest)));
    }
  }

  private static int compare(TextVector text, int left, int right, boolean isSigned) {
    byte[] bytes = text.bytes();
    if (isSigned && bytes[text.start(left)] != bytes[text.start(right)]) {
      return bytes[text.start(left)] - bytes[text.start(right)];
    }
    return Arrays.compareUnsigned(
        bytes, text.start(left), text.end(left), bytes, text.start(right), text.end(right));
  }
}
