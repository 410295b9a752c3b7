package io.sluice.exec.rows;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.Stage;
import java.util.Arrays;
import java.util.List;

/// The rows of one chunk, sorted by where they go.
public final class Bins {
  private final Scratch scratch;
  private final int[][] rows;
  private final int[] counts;

  public Bins(int[] binOfRow, int rowCount, int binCount, Scratch scratch) {
    this.scratch = scratch;
    counts = new int[binCount];
    rows = new int[binCount][];
    Arrays.setAll(rows, _ -> scratch.ints(rowCount));
    for (int row = 0; row < rowCount; row++) {
      int bin = binOfRow[row];
      rows[bin][counts[bin]++] = row;
    }
  }

  /// Sends each row to the stage that is its bin.
  public static void deal(Chunk chunk, int[] binOfRow, List<Stage> stages, Scratch scratch) {
    new Bins(binOfRow, chunk.rowCount(), stages.size(), scratch).push(chunk, stages);
  }

  /// Puts the flagged rows in another bin, without a branch that skewed keys would mispredict.
  public static void divert(int[] binOfRow, boolean[] flags, int rowCount, int bin) {
    for (int row = 0; row < rowCount; row++) {
      binOfRow[row] += (flags[row] ? 1 : 0) * (bin - binOfRow[row]);
    }
  }

  public int count(int bin) {
    return counts[bin];
  }

  /// The first bins go to these stages.
  public void push(Chunk chunk, List<Stage> stages) {
    for (int bin = 0; bin < stages.size(); bin++) {
      push(chunk, bin, stages.get(bin));
    }
  }

  /// Does nothing for an empty bin.
  public void push(Chunk chunk, int bin, Stage stage) {
    if (counts[bin] > 0) {
      int mark = scratch.mark();
      stage.push(
          counts[bin] == chunk.rowCount() ? chunk : chunk.gather(rows[bin], counts[bin], scratch));
      scratch.release(mark);
    }
  }
}
