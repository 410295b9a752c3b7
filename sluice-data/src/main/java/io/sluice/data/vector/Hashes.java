package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/// The hash that places rows on shards, and so part of the storage format.
///
/// Equal values hash alike whatever their form: integers and numerics of any scale, both zeros, all
/// NaNs, equal intervals, and all string types.
public final class Hashes {
  public static final long NULL_HASH = 0x2545F4914F6CDD1DL;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private Hashes() {}

  /// A bijection with well-mixed bits: the finalizer of SplitMix64.
  public static long ofLong(long value) {
    long mixed = value + GOLDEN_RATIO;
    mixed = (mixed ^ mixed >>> 30) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
    return mixed ^ mixed >>> 31;
  }

  /// The one value for which [#ofLong] gives the hash.
  public static long longOf(long hash) {
    long mixed = (hash ^ hash >>> 31 ^ hash >>> 62) * 0x319642B2D24D8EC3L;
    mixed = (mixed ^ mixed >>> 27 ^ mixed >>> 54) * 0x96DE1B173F119089L;
    return (mixed ^ mixed >>> 30 ^ mixed >>> 60) - GOLDEN_RATIO;
  }

  public static long ofBytes(byte[] bytes, int start, int end) {
    long hash = end - start;
    int next = start;
    for (; next + Long.BYTES <= end; next += Long.BYTES) {
      hash = (hash ^ (long) Bytes.LONGS.get(bytes, next)) * GOLDEN_RATIO;
      hash ^= hash >>> 32;
    }
    long tail = 0;
    if (next + Long.BYTES <= bytes.length) {
      tail = (long) Bytes.LONGS.get(bytes, next) & (1L << 8 * (end - next)) - 1;
    } else {
      for (int i = end - 1; i >= next; i--) {
        tail = tail << 8 | Byte.toUnsignedLong(bytes[i]);
      }
    }
    return ofLong(hash * GOLDEN_RATIO ^ tail);
  }

  /// Depends on the order of its arguments.
  public static long combine(long earlier, long later) {
    return Long.rotateLeft(earlier, 23) * GOLDEN_RATIO + later;
  }

  /// Hashes each row of a key of one or more columns.
  public static long[] ofRows(List<SqlType> types, Chunk keys, Allocator allocator) {
    int count = keys.rowCount();
    long[] hashes = ofColumn(types.getFirst(), keys.column(0), count, allocator);
    for (int column = 1; column < types.size(); column++) {
      long[] next = ofColumn(types.get(column), keys.column(column), count, allocator);
      for (int row = 0; row < count; row++) {
        hashes[row] = combine(hashes[row], next[row]);
      }
    }
    return hashes;
  }

  public static long[] ofColumn(SqlType type, Vector vector, int count, Allocator allocator) {
    long[] hashes = allocator.longs(count);
    switch (vector) {
      case LongVector longs -> hashLane(type, longs.values(), count, hashes);
      case TextVector text -> {
        boolean hasSuffix = type.hasSuffix();
        for (int row = 0; row < count; row++) {
          int end = hasSuffix ? TextKeys.end(text, row) : text.end(row);
          hashes[row] = ofBytes(text.bytes(), text.start(row), end);
        }
      }
      case CompressedTextVector text -> {
        return ofColumn(type, text.decompress(count, allocator), count, allocator);
      }
      case WideVector wide -> {
        for (int row = 0; row < count; row++) {
          hashes[row] = wide.isNull(row) ? NULL_HASH : ofWide(type, wide, row);
        }
      }
    }
    boolean[] nulls = vector.nulls();
    for (int row = 0; nulls != null && row < count; row++) {
      hashes[row] = nulls[row] ? NULL_HASH : hashes[row];
    }
    return hashes;
  }

  private static void hashLane(SqlType type, long[] values, int count, long[] hashes) {
    if (type.kind().isFloat()) {
      for (int row = 0; row < count; row++) {
        // Adding zero turns -0 into 0, and the conversion gives all NaNs the same bits.
        hashes[row] = ofLong(Double.doubleToLongBits(Double.longBitsToDouble(values[row]) + 0.0));
      }
    } else if (type.laneScale() > 0) {
      for (int row = 0; row < count; row++) {
        hashes[row] = ofDecimal(values[row], type.scale());
      }
    } else {
      for (int row = 0; row < count; row++) {
        hashes[row] = ofLong(values[row]);
      }
    }
  }

  private static long ofDecimal(long unscaled, int scale) {
    while (scale > 0 && unscaled % 10 == 0) {
      unscaled /= 10;
      scale--;
    }
    return ofLong(unscaled) + scale * GOLDEN_RATIO;
  }

  private static long ofWide(SqlType type, WideVector wide, int row) {
    if (type.kind() == TypeKind.INTERVAL) {
      Interval interval = Values.getInterval(wide, row);
      return combine(ofLong(interval.wholeDays()), ofLong(interval.microsOfLastDay()));
    }
    if (Numerics.fitsLong(wide.low()[row], wide.high()[row])) {
      return ofDecimal(
          wide.low()[row], type.isFixedNumeric() ? type.scale() : (int) wide.scales()[row]);
    }
    BigDecimal stripped = Values.getNumeric(type, wide, row).stripTrailingZeros();
    BigDecimal shortest = stripped.setScale(Math.max(stripped.scale(), 0));
    BigInteger unscaled = shortest.unscaledValue();
    long low = ofDecimal(unscaled.longValue(), 0) + shortest.scale() * GOLDEN_RATIO;
    return unscaled.bitLength() < Long.SIZE
        ? low
        : combine(ofLong(Numerics.highHalf(unscaled)), low);
  }
}
