package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import java.util.List;
import java.util.function.Consumer;

/// Cuts chunks of wide rows, so that no copy of one takes much memory.
final class Pieces {
  static final int MAX_TEXT_BYTES = 1 << 19;

  private Pieces() {}

  /// Hands over the chunk itself, or its rows in pieces that share its text.
  static void forEach(Chunk chunk, Scratch scratch, Consumer<Chunk> action) {
    int count = chunk.rowCount();
    int step = rowsPerPiece(count, textBytes(chunk));
    if (step >= count) {
      action.accept(chunk);
      return;
    }
    for (int from = 0; from < count; from += step) {
      int mark = scratch.mark();
      int length = Math.min(step, count - from);
      int[] rows = scratch.ints(length);
      System.arraycopy(Rows.all(), from, rows, 0, length);
      action.accept(chunk.gather(rows, length, scratch));
      scratch.release(mark);
    }
  }

  /// How many of so many rows, with so much text in all, make a piece.
  static int rowsPerPiece(long rowCount, long textBytes) {
    return textBytes <= MAX_TEXT_BYTES
        ? Chunk.MAX_ROWS
        : Math.clamp(rowCount * MAX_TEXT_BYTES / textBytes, 1, Chunk.MAX_ROWS);
  }

  /// About what the rows' text takes when it is copied. Rows of a dictionary are not read.
  static long textBytes(Chunk rows) {
    long bytes = 0;
    for (Vector column : rows.columns()) {
      if (column instanceof TextVector text) {
        TextEntries entries = text.entries();
        bytes +=
            entries.isDictionary() && entries.count() > 0
                ? (long) entries.offsets()[entries.count()] * rows.rowCount() / entries.count()
                : text.byteCount(0, rows.rowCount());
      }
    }
    return bytes;
  }

  /// What a row takes apart from its text.
  static long fixedBytes(List<SqlType> types) {
    return types.stream().mapToLong(type -> Math.max(type.lanes(), 1) * 8L).sum();
  }
}
