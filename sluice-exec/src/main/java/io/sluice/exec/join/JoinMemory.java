package io.sluice.exec.join;

import io.sluice.data.memory.Grant;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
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
  private static final long MAX_ROWS = (1 << 29) - 1;

  private static final long MAX_TEXT_BYTES = 1 << 30;

  /// More than any grant, and far from overflow.
  private static final long TOO_MANY_BYTES = Long.MAX_VALUE / 4;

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
        ? TOO_MANY_BYTES
        : loadedBytes(shape.build, rowCount, spilledBytes) + indexBytes(rowCount, firstKey);
  }

  /// The peak of reading spilled rows into one vector for each column.
  static long loadedBytes(List<Column> columns, long rowCount, long spilledBytes) {
    if (columns.stream().anyMatch(column -> column.type().lanes() == 0)) {
      // Text doubles its array as it grows, and has the old one beside the new.
      return spilledBytes > MAX_TEXT_BYTES ? TOO_MANY_BYTES : 3 * spilledBytes;
    }
    return Math.ceilDiv(spilledBytes, Math.max(rowCount, 1)) * capacity(rowCount);
  }

  /// A copy of a chunk, which shares dictionaries.
  static long copiedBytes(Chunk chunk) {
    long bytes = 0;
    for (Vector values : chunk.columns()) {
      bytes += (rowBytes(values) + (values.nulls() == null ? 0 : 1)) * capacity(chunk.rowCount());
      if (values instanceof TextVector text && !text.entries().isDictionary()) {
        bytes +=
            capacity(text.byteCount(0, chunk.rowCount()))
                + Integer.BYTES * capacity(chunk.rowCount());
      }
    }
    return bytes;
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
        rowBytes = Math.max(rowBytes, rowBytes(values));
        textBytes += values instanceof TextVector text ? text.byteCount(0, page.rowCount()) : 0;
      }
      if (textBytes > MAX_TEXT_BYTES) {
        return TOO_MANY_BYTES;
      }
      bytes += (rowBytes + (hasNulls ? 1 : 0)) * capacity(rowCount + 1) + capacity(textBytes);
    }
    return rowCount > MAX_ROWS ? TOO_MANY_BYTES : bytes;
  }

  /// Leased arrays come in powers of two.
  static long capacity(long length) {
    return length <= 1 ? 1 : 2 * Long.highestOneBit(length - 1);
  }

  /// Without the bytes of text, and the flag for NULL.
  private static long rowBytes(Vector values) {
    return switch (values) {
      case LongVector _ -> Long.BYTES;
      case WideVector wide -> (long) wide.lanes().length * Long.BYTES;
      case TextVector _, CompressedTextVector _ -> Integer.BYTES;
    };
  }
}
