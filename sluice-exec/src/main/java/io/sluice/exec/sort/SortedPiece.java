package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Consumer;

/// Some consecutive rows of an order, in memory.
///
/// @param rows the table's row at each position
record SortedPiece(Chunk table, int[] rows, int rowCount) {
  static final SortedPiece EMPTY = new SortedPiece(new Chunk(new Vector[0], 0), new int[0], 0);

  /// Sorts the table and keeps its first rows. Their numbers lie in the lease.
  static SortedPiece of(SortSpace space, Chunk table, long maxRows, TaskContext task, Lease lease) {
    try (SortedRows sorted = new SortedRows(space.keys(), space.columns(), table, task, lease)) {
      return new SortedPiece(table, sorted.rows(), (int) Math.min(maxRows, table.rowCount()));
    }
  }

  Chunk slice(int from, int count, Scratch scratch) {
    int[] picked = scratch.ints(count);
    System.arraycopy(rows, from, picked, 0, count);
    return table.gather(picked, count, scratch);
  }

  /// Puts all rows out in slices of at most so many rows, and of one row or at most so many bytes.
  void forEachSlice(
      int maxRows, long maxBytes, Footprint footprint, TaskContext task, Consumer<Chunk> action) {
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    long averageText =
        Footprint.textBytes(table, 0, table.rowCount()) / Math.max(table.rowCount(), 1);
    int usualCount = Math.clamp(maxBytes / footprint.shareBytes(1, averageText), 1, maxRows);
    for (int from = 0; from < rowCount; ) {
      task.checkpoint();
      Chunk slice = slice(from, Math.min(usualCount, rowCount - from), scratch);
      int count = slice.rowCount();
      // Texts may be longer here than on average, and a little more is not worth a short slice.
      while (count > 1
          && footprint.shareBytes(count, Footprint.textBytes(slice, 0, count))
              > maxBytes + maxBytes / 2) {
        count /= 2;
      }
      action.accept(new Chunk(slice.columns(), count));
      from += count;
      scratch.release(mark);
    }
  }
}
