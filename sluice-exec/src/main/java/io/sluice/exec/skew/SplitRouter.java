package io.sluice.exec.skew;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
import io.sluice.exec.rows.Bins;
import io.sluice.exec.spi.Stage;
import java.util.List;
import java.util.stream.Stream;

/// One task's way of sending the rows that were put aside, once the hot keys are frozen.
///
/// @param owners take the rows whose keys are not hot after all
/// @param spread take the others. Without any, those rows are dropped.
public record SplitRouter(
    KeySplit split,
    KeyColumns.Reader columns,
    ShardMap shards,
    List<Stage> owners,
    List<Stage> spread,
    Scratch scratch)
    implements Stage {
  @Override
  public void push(Chunk chunk) {
    long[] hashes = columns.hashes(chunk, scratch);
    int hot = owners.size();
    int[] nodes = shards.nodesOf(hashes, chunk.rowCount(), scratch);
    split.keys().divert(hashes, chunk.rowCount(), nodes, hot, 0);
    Bins bins = new Bins(nodes, chunk.rowCount(), hot + 1, scratch);
    Chunk sent = columns.sent(chunk);
    bins.push(sent, owners);
    if (!spread.isEmpty()) {
      bins.push(sent, hot, this::deal);
    }
  }

  @Override
  public void finish() {
    Stream.concat(owners.stream(), spread.stream()).distinct().forEach(Stage::finish);
  }

  private void deal(Chunk chunk) {
    for (int from = 0; from < chunk.rowCount(); ) {
      KeySplit.Portion portion = split.take(chunk.rowCount() - from);
      spread.get(portion.node()).push(chunk.slice(from, portion.rowCount(), scratch));
      from += portion.rowCount();
    }
  }
}
