package io.sluice.exec.sort;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.List;

/// What rows take in memory while they are sorted. The length of an array is a power of two.
///
/// @param rowBytes a row without the bytes of its texts
/// @param workBytes what else is kept for each row
public record Footprint(long rowBytes, long workBytes) {
  /// Two words and two row numbers.
  private static final int RADIX_BYTES = 24;

  private static final long MAX_ROWS = 1 << 29;
  private static final long MAX_TEXT_BYTES = 1 << 30;

  public static Footprint of(List<SqlType> types, int keyCount) {
    return new Footprint(
        types.stream().mapToLong(type -> Math.max(type.lanes(), 1) * Long.BYTES + 1).sum(),
        RADIX_BYTES + Long.BYTES * Math.max(keyCount - 1L, 0));
  }

  /// Whether so much can be laid end to end in arrays.
  public static boolean fitsArrays(long rowCount, long textBytes) {
    return rowCount <= MAX_ROWS && textBytes <= MAX_TEXT_BYTES;
  }

  static long textBytes(Chunk rows, int from, int count) {
    long bytes = 0;
    for (Vector column : rows.columns()) {
      bytes += column instanceof TextVector text ? text.byteCount(from, count) : 0;
    }
    return bytes;
  }

  /// With more that is kept for each row from first to last.
  public Footprint keeping(long moreBytes) {
    return new Footprint(rowBytes + moreBytes, workBytes);
  }

  /// With room for work that follows the sort, and takes the place of its arrays.
  Footprint followedBy(long laterBytes) {
    return new Footprint(rowBytes, Math.max(workBytes, laterBytes));
  }

  /// @param pageBytes the rows as they came, which are freed before the sort begins
  public long peakBytes(long rowCount, long textBytes, long pageBytes) {
    long capacity = rowCount <= 1 ? rowCount : Long.highestOneBit(rowCount - 1) * 2;
    return capacity * rowBytes + 2 * textBytes + Math.max(pageBytes, capacity * workBytes);
  }

  /// What rows add to a larger whole.
  long shareBytes(long rowCount, long textBytes) {
    return rowCount * (rowBytes + workBytes) + 2 * textBytes;
  }

  long shareBytes(Chunk rows) {
    return shareBytes(rows.rowCount(), textBytes(rows, 0, rows.rowCount()));
  }
}
