package io.sluice.exec.join;

import io.sluice.data.memory.Grant;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.List;

/// A join's work area, and what its build rows take in memory with their index.
final class JoinMemory {
  /// Beyond these, the arrays of one table would be too long.
  private static final long MAX_ROWS = 1 << 29;

  private static final long MAX_TEXT_BYTES = 1 << 30;

  final WorkArea area;
  final QueryContext query;
  private final JoinShape shape;

  JoinMemory(JoinShape shape, WorkArea area, QueryContext query) {
    this.shape = shape;
    this.area = area;
    this.query = query;
  }

  Grant grant() {
    return area.grant();
  }

  /// Makes the grant hold so much in all, if it may.
  boolean tryHold(long bytes) {
    long more = bytes - grant().heldBytes();
    if (more > 0) {
      return grant().tryAdd(more);
    }
    grant().release(-more);
    return true;
  }

  void hold(long bytes) {
    grant().add(bytes - grant().heldBytes());
  }

  /// What the grant could add.
  long spareBytes() {
    return grant().allowedBytes() - grant().heldBytes();
  }

  /// The indexes and flags of so many rows, at their peak.
  ///
  /// @param firstKey bounds the values of the first key
  long indexBytes(long rowCount, KeySummary firstKey) {
    List<Plan.JoinKey> keys = shape.join.keys();
    long bytes =
        JoinIndex.peakBytes(keys, rowCount, firstKey, shape.needsRows()) + capacity(rowCount);
    return shape.isNullAware()
        ? bytes
            + 2
                * JoinIndex.peakBytes(
                    keys.subList(0, keys.size() - 1), rowCount, firstKey, shape.needsRows())
        : bytes;
  }

  /// The table of spilled rows. Infinite if one table cannot have them.
  long tableBytes(long rowCount, long spilledBytes, KeySummary firstKey) {
    return rowCount > MAX_ROWS
        ? Long.MAX_VALUE / 4
        : loadedBytes(shape.build, rowCount, spilledBytes) + indexBytes(rowCount, firstKey);
  }

  /// The peak of reading spilled rows into one vector for each column.
  static long loadedBytes(List<Column> columns, long rowCount, long spilledBytes) {
    if (columns.stream().anyMatch(column -> column.type().lanes() == 0)) {
      // Text doubles its array as it grows, and has the old one beside the new.
      return spilledBytes > MAX_TEXT_BYTES ? Long.MAX_VALUE / 4 : 3 * spilledBytes;
    }
    return Math.ceilDiv(spilledBytes, Math.max(rowCount, 1)) * capacity(rowCount);
  }

  /// The pages laid end to end. Infinite if one table cannot have them.
  static long concatenatedBytes(List<Chunk> pages, long rowCount) {
    long bytes = 0;
    for (int column = 0; !pages.isEmpty() && column < pages.getFirst().columns().length; column++) {
      long rowBytes = 0;
      long textBytes = 0;
      boolean hasNulls = false;
      for (Chunk page : pages) {
        Vector values = page.column(column);
        hasNulls |= values.nulls() != null;
        if (values instanceof TextVector text) {
          textBytes += text.byteCount(0, page.rowCount());
          rowBytes = Integer.BYTES;
        } else {
          rowBytes =
              Math.max(
                  rowBytes,
                  values instanceof WideVector wide
                      ? (long) wide.lanes().length * Long.BYTES
                      : Long.BYTES);
        }
      }
      if (textBytes > MAX_TEXT_BYTES) {
        return Long.MAX_VALUE / 4;
      }
      bytes += (rowBytes + (hasNulls ? 1 : 0)) * capacity(rowCount + 1) + capacity(textBytes);
    }
    return rowCount > MAX_ROWS ? Long.MAX_VALUE / 4 : bytes;
  }

  /// Leased arrays come in powers of two.
  static long capacity(long length) {
    return length <= 1 ? 1 : 2 * Long.highestOneBit(length - 1);
  }
}
