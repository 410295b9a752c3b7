package io.sluice.exec.window;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.List;

/// What the other nodes need to know of one node's rows, when a window spans them. It has some.
///
/// @param firstPeers the number of rows in its first group of peers
/// @param edges the sort keys of its first row and of its last
/// @param firstStates for each aggregate, its state over that first group
/// @param states for each aggregate, its state over all the rows
record RangeSummary(
    long rowCount,
    long groupCount,
    long firstPeers,
    long lastPeers,
    Chunk edges,
    List<Chunk> firstStates,
    List<Chunk> states) {

  List<Chunk> toChunks() {
    long[] counts = {rowCount, groupCount, firstPeers, lastPeers};
    List<Chunk> chunks = new ArrayList<>();
    chunks.add(new Chunk(new Vector[] {new LongVector(counts, null)}, counts.length));
    chunks.add(edges);
    chunks.addAll(firstStates);
    chunks.addAll(states);
    return chunks;
  }

  static RangeSummary of(List<Chunk> chunks) {
    long[] counts = ((LongVector) chunks.getFirst().column(0)).values();
    int middle = 2 + (chunks.size() - 2) / 2;
    return new RangeSummary(
        counts[0],
        counts[1],
        counts[2],
        counts[3],
        chunks.get(1),
        chunks.subList(2, middle),
        chunks.subList(middle, chunks.size()));
  }

  /// Whether its first rows are peers of the last ones of the range before it.
  boolean continues(RangeSummary previous, List<SortKey> order) {
    boolean[] differs = {false};
    for (int key = 0; key < order.size(); key++) {
      KeyEquality.markDifferent(
          order.get(key).column().type(),
          previous.edges.column(key),
          new int[] {1},
          edges.column(key),
          new int[] {0},
          1,
          differs);
    }
    return !differs[0];
  }
}
