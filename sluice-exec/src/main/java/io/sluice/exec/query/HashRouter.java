package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.rows.Bins;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import java.util.List;

/// Sends each row to the node that owns its key's hash.
final class HashRouter implements FanOut.Router {
  private final List<SqlType> keyTypes;
  private final int[] keyIndexes;
  private final int[] sentIndexes;
  private final ShardMap shards;

  private final Scratch scratch;

  HashRouter(
      List<Column> keys, List<Column> input, List<Column> sent, ShardMap shards, Scratch scratch) {
    keyTypes = Column.types(keys);
    keyIndexes = Rows.positions(keys, input);
    sentIndexes = Rows.positions(sent, input);
    this.shards = shards;

    this.scratch = scratch;
  }

  /// Like this one for a key of one column, but rows whose key is NULL go to the given node.
  FanOut.Router withNullsAt(int node) {
    return (_, chunk, stages) -> {
      int mark = scratch.mark();
      int[] nodes = owners(chunk);
      boolean[] nulls = chunk.column(keyIndexes[0]).nulls();
      if (nulls != null) {
        Bins.divert(nodes, nulls, chunk.rowCount(), node);
      }
      Bins.deal(chunk.select(sentIndexes), nodes, stages, scratch);
      scratch.release(mark);
    };
  }

  @Override
  public void route(BatchIndex batch, Chunk chunk, List<Stage> stages) {
    int mark = scratch.mark();
    Bins.deal(chunk.select(sentIndexes), owners(chunk), stages, scratch);
    scratch.release(mark);
  }

  private int[] owners(Chunk chunk) {
    long[] hashes = Hashes.ofRows(keyTypes, chunk.select(keyIndexes), scratch);
    return shards.nodesOf(hashes, chunk.rowCount(), scratch);
  }
}
