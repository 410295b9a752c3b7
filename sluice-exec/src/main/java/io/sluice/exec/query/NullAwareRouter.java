package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
import io.sluice.data.vector.Vector;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.List;

/// Sends the right side of `NOT IN` by hash. What a left row needs to know of other keys is whether
/// there is any row, and whether one is NULL. So each task also sends every node its first row and
/// its first NULL, which a test for existence may well see twice. Further NULLs say nothing new.
final class NullAwareRouter implements FanOut.Router {
  private final HashRouter byHash;
  private final int keyIndex;
  private final int[] sentIndexes;
  private final Scratch scratch;
  private boolean hasSentRow;
  private boolean hasSentNull;

  private NullAwareRouter(
      Column key, List<Column> input, List<Column> sent, ShardMap shards, Scratch scratch) {
    byHash = new HashRouter(List.of(key), input, sent, shards, scratch);
    keyIndex = input.indexOf(key);
    sentIndexes = sent.stream().mapToInt(input::indexOf).toArray();
    this.scratch = scratch;
  }

  static void send(
      QueryGraph graph, StreamWiring streams, Plan.Stream stream, Column key, Flow input) {
    List<Column> sent = streams.sentColumns(stream);
    streams.route(
        stream,
        input,
        task ->
            new NullAwareRouter(
                key, input.columns(), sent, graph.services.shards(), task.scratch()));
  }

  @Override
  public void route(BatchIndex batch, Chunk chunk, List<Stage> nodes) {
    int mark = scratch.mark();
    Vector key = chunk.column(keyIndex);
    int[] known = scratch.ints(chunk.rowCount());
    int count = 0;
    for (int row = 0; row < chunk.rowCount(); row++) {
      boolean isNull = key.isNull(row);
      if (!hasSentRow || isNull && !hasSentNull) {
        hasSentRow = true;
        hasSentNull |= isNull;
        Chunk witness = chunk.select(sentIndexes).slice(row, 1, scratch);
        nodes.forEach(node -> node.push(witness));
      } else if (!isNull) {
        known[count++] = row;
      }
    }
    if (count > 0) {
      byHash.route(
          batch, count == chunk.rowCount() ? chunk : chunk.gather(known, count, scratch), nodes);
    }
    scratch.release(mark);
  }
}
