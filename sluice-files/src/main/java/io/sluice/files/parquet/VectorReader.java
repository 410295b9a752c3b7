package io.sluice.files.parquet;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;

/// Reads one column of one row group.
@FunctionalInterface
interface VectorReader {
  /// The next rows, good until the next call.
  Vector read(int rowCount);

  /// The same, of only the first `count` of these rows.
  default Vector read(int rowCount, int[] selected, int count, Scratch scratch) {
    return read(rowCount).gather(selected, count, scratch);
  }

  /// Passes over some of so many rows, and returns their number.
  default long skipSome(long rowCount) {
    int count = (int) Math.min(rowCount, Chunk.MAX_ROWS);
    var _ = read(count);
    return count;
  }
}
