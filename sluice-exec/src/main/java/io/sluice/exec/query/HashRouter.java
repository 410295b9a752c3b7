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
import java.util.List;

/// Sends each row to the node that owns its key's hash.
final class HashRouter implements FanOut.Router {
  private final List<SqlType> keyTypes;
  private final int[] keyIndexes;
  private final Dealer dealer;
  private final ShardMap shards;

  private final int[] nodeOfShard;
  private final Scratch scratch;

  HashRouter(
      List<Column> keys, List<Column> input, List<Column> sent, ShardMap shards, Scratch scratch) {
    keyTypes = Column.types(keys);
    keyIndexes = keys.stream().mapToInt(input::indexOf).toArray();
    dealer = new Dealer(sent.stream().mapToInt(input::indexOf).toArray(), scratch);
    this.shards = shards;

    nodeOfShard = shards.nodeOfShard().stream().mapToInt(Integer::intValue).toArray();
    this.scratch = scratch;
  }

  /// Like this one for a key of one column, but rows whose key is NULL go to the given node.
  FanOut.Router withNullsAt(int node) {
    return (_, chunk, stages) -> {
      int mark = scratch.mark();
      int[] nodes = owners(chunk);
      boolean[] nulls = chunk.column(keyIndexes[0]).nulls();
      for (int row = 0; nulls != null && row < chunk.rowCount(); row++) {
        nodes[row] = nulls[row] ? node : nodes[row];
      }
      dealer.deal(chunk, nodes, stages);
      scratch.release(mark);
    };
  }

  @Override
  public void route(BatchIndex batch, Chunk chunk, List<Stage> stages) {
    int mark = scratch.mark();
    dealer.deal(chunk, owners(chunk), stages);
    scratch.release(mark);
  }

  private int[] owners(Chunk chunk) {
    long[] hashes = Hashes.ofRows(keyTypes, chunk.select(keyIndexes), scratch);
    int[] nodes = scratch.ints(chunk.rowCount());
    for (int row = 0; row < chunk.rowCount(); row++) {
      nodes[row] = nodeOfShard[shards.shardOf(hashes[row])];
    }
    return nodes;
  }
}
