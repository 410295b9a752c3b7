package io.sluice.exec.rows;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Packs a key of integers and dictionary codes into one `long`, with a digit for each column in
/// the radix of its range. NULL is a column's highest digit.
public record KeyPacking(List<KeyRange> ranges) {
  /// The given packing itself if it covers the keys, else a wider one.
  public static KeyPacking covering(@Nullable KeyPacking packing, Chunk keys) {
    List<KeyRange> ranges = new ArrayList<>();
    for (int column = 0; column < keys.columns().length; column++) {
      KeyRange known = packing == null ? null : packing.ranges.get(column);
      KeyRange needed = KeyRange.declared(keys.column(column));
      if ((known == null || !known.covers(needed))
          && keys.column(column) instanceof LongVector longs) {
        needed = KeyRange.measure(longs, keys.rowCount());
      }
      ranges.add(known == null ? needed : known.widenedTo(needed));
    }
    return packing != null && ranges.equals(packing.ranges) ? packing : new KeyPacking(ranges);
  }

  /// Packed keys lie below this, unless it is `Long.MAX_VALUE`.
  public long size() {
    long size = 1;
    for (KeyRange range : ranges) {
      size = size > Long.MAX_VALUE / range.size() ? Long.MAX_VALUE : size * range.size();
    }
    return size;
  }

  /// Whether different keys pack differently.
  public boolean fits() {
    return size() < Long.MAX_VALUE || ranges.size() == 1 && !ranges.getFirst().hasNulls();
  }

  /// Packs keys that the ranges cover.
  public long[] pack(Chunk keys, Allocator allocator) {
    int count = keys.rowCount();
    long[] packed = allocator.longs(count);
    for (int column = 0; column < ranges.size(); column++) {
      KeyRange range = ranges.get(column);
      Vector vector = keys.column(column);
      // A radix of zero wipes out what the array held before.
      long radix = column == 0 ? 0 : range.size();
      boolean[] nulls = vector.nulls();
      if (nulls != null && range.hasNulls()) {
        appendNullable(vector, nulls, range, radix, count, packed);
      } else if (vector instanceof LongVector longs) {
        appendLongs(longs.values(), range.min(), radix, count, packed);
      } else {
        appendCodes(requireNonNull(((TextVector) vector).codes()), radix, count, packed);
      }
    }
    return packed;
  }

  /// Packs integer keys, giving -1 to those with a value outside its range.
  public long[] packOrReject(Chunk keys, Allocator allocator) {
    long[] packed = pack(keys, allocator);
    for (int column = 0; column < ranges.size(); column++) {
      LongVector vector = (LongVector) keys.column(column);
      long min = ranges.get(column).min();
      long max = ranges.get(column).max();
      if (vector.min() < min || vector.max() > max) {
        long[] values = vector.values();
        for (int row = 0; row < keys.rowCount(); row++) {
          boolean isOutside = (values[row] < min | values[row] > max) & !vector.isNull(row);
          packed[row] |= isOutside ? -1 : 0;
        }
      }
    }
    return packed;
  }

  private static void appendLongs(long[] values, long min, long radix, int count, long[] packed) {
    for (int row = 0; row < count; row++) {
      packed[row] = packed[row] * radix + (values[row] - min);
    }
  }

  private static void appendCodes(int[] codes, long radix, int count, long[] packed) {
    for (int row = 0; row < count; row++) {
      packed[row] = packed[row] * radix + codes[row];
    }
  }

  private static void appendNullable(
      Vector vector, boolean[] nulls, KeyRange range, long radix, int count, long[] packed) {
    long nullDigit = range.size() - 1;
    for (int row = 0; row < count; row++) {
      long value =
          vector instanceof LongVector longs
              ? longs.values()[row]
              : ((TextVector) vector).entry(row);
      packed[row] = packed[row] * radix + (nulls[row] ? nullDigit : value - range.min());
    }
  }
}
