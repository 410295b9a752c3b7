package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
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

  Chunk slice(int from, int count, Allocator allocator) {
    int[] picked = allocator.ints(count);
    System.arraycopy(rows, from, picked, 0, count);
    return table.gather(picked, count, allocator);
  }

  /// Puts all rows out in slices of at most so many rows, and of one row or about so many bytes.
  /// The writer gets as many at once as make a cheap write.
  void forEachSlice(
      int maxRows, long sliceBytes, SortSpace space, SoloTask task, Consumer<List<Chunk>> writer) {
    Footprint footprint = space.footprint();
    long averageText =
        Footprint.textBytes(table, 0, table.rowCount()) / Math.max(table.rowCount(), 1);
    int usualCount = Math.clamp(sliceBytes / footprint.shareBytes(1, averageText), 1, maxRows);
    long writeBytes = space.writeBytes();
    Lease lease = task.newLease();
    for (int from = 0; from < rowCount; lease.close()) {
      task.checkpoint();
      List<Chunk> slices = new ArrayList<>();
      for (long bytes = 0; from < rowCount && bytes < writeBytes; ) {
        Chunk slice = slice(from, Math.min(usualCount, rowCount - from), lease);
        // Texts may be longer here than on average, and a little more is not worth a short slice.
        while (slice.rowCount() > 1 && footprint.shareBytes(slice) > sliceBytes + sliceBytes / 2) {
          slice = slice.slice(0, slice.rowCount() / 2, lease);
        }
        slices.add(slice);
        from += slice.rowCount();
        bytes += footprint.shareBytes(slice);
      }
      writer.accept(slices);
    }
  }
}
