package io.sluice.exec.skew;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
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
    Bins bins = new Bins(columns.sent(chunk), hot + 1, scratch);
    for (int row = 0; row < chunk.rowCount(); row++) {
      bins.add(split.keys().contains(hashes[row]) ? hot : shards.nodeOf(hashes[row]), row);
    }
    for (int node = 0; node < hot; node++) {
      bins.push(node, owners.get(node));
    }
    if (!spread.isEmpty()) {
      bins.push(hot, this::deal);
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
