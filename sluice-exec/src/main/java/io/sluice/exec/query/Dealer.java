package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.Stage;
import java.util.Arrays;
import java.util.List;

/// Sends each row of a chunk to the node that a router has chosen for it.
final class Dealer {
  private final int[] sentIndexes;
  private final Scratch scratch;

  Dealer(int[] sentIndexes, Scratch scratch) {
    this.sentIndexes = sentIndexes;
    this.scratch = scratch;
  }

  void deal(Chunk chunk, int[] nodeOfRow, List<Stage> nodes) {
    int[][] rows = new int[nodes.size()][];
    Arrays.setAll(rows, _ -> scratch.ints(chunk.rowCount()));
    int[] counts = new int[rows.length];
    for (int row = 0; row < chunk.rowCount(); row++) {
      int node = nodeOfRow[row];
      rows[node][counts[node]++] = row;
    }
    Chunk sent = chunk.select(sentIndexes);
    int mark = scratch.mark();
    for (int node = 0; node < rows.length; node++) {
      if (counts[node] > 0) {
        nodes
            .get(node)
            .push(
                counts[node] == chunk.rowCount()
                    ? sent
                    : sent.gather(rows[node], counts[node], scratch));
        scratch.release(mark);
      }
    }
  }
}
