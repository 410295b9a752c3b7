package io.sluice.exec.skew;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.Stage;
import java.util.Arrays;

/// Sorts the rows of one chunk by where they go.
final class Bins {
  private final Chunk chunk;
  private final Scratch scratch;
  private final int[][] rows;
  private final int[] counts;

  Bins(Chunk chunk, int binCount, Scratch scratch) {
    this.chunk = chunk;
    this.scratch = scratch;
    rows = new int[binCount][];
    Arrays.setAll(rows, _ -> scratch.ints(chunk.rowCount()));
    counts = new int[binCount];
  }

  void add(int bin, int row) {
    rows[bin][counts[bin]++] = row;
  }

  int count(int bin) {
    return counts[bin];
  }

  /// Does nothing for an empty bin.
  void push(int bin, Stage stage) {
    if (counts[bin] > 0) {
      int mark = scratch.mark();
      stage.push(
          counts[bin] == chunk.rowCount() ? chunk : chunk.gather(rows[bin], counts[bin], scratch));
      scratch.release(mark);
    }
  }
}
