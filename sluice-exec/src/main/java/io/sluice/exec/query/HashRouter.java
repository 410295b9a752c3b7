package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;

/// Sends each row to the node that owns its key's hash.
final class HashRouter implements FanOut.Router {
  private final List<SqlType> keyTypes;
  private final int[] keyIndexes;
  private final int[] sentIndexes;
  private final ShardMap shards;

  private final int[] nodeOfShard;
  private final Scratch scratch;

  HashRouter(
      List<Column> keys, List<Column> input, List<Column> sent, ShardMap shards, Scratch scratch) {
    keyTypes = Column.types(keys);
    keyIndexes = keys.stream().mapToInt(input::indexOf).toArray();
    sentIndexes = sent.stream().mapToInt(input::indexOf).toArray();
    this.shards = shards;

    nodeOfShard = shards.nodeOfShard().stream().mapToInt(Integer::intValue).toArray();
    this.scratch = scratch;
  }

  @Override
  public void route(BatchIndex batch, Chunk chunk, List<Stage> stages) {
    int outerMark = scratch.mark();
    long[] hashes = Hashes.ofRows(keyTypes, chunk.select(keyIndexes), scratch);
    int[][] rows = new int[stages.size()][];
    Arrays.setAll(rows, _ -> scratch.ints(chunk.rowCount()));
    int[] counts = new int[rows.length];
    for (int row = 0; row < chunk.rowCount(); row++) {
      int node = nodeOfShard[shards.shardOf(hashes[row])];
      rows[node][counts[node]++] = row;
    }
    Chunk sent = chunk.select(sentIndexes);
    int mark = scratch.mark();
    for (int node = 0; node < rows.length; node++) {
      if (counts[node] > 0) {
        stages.get(node).push(sent.gather(rows[node], counts[node], scratch));
        scratch.release(mark);
      }
    }
    scratch.release(outerMark);
  }
}
