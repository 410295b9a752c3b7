package io.sluice.storage;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/// One task of a [TableWriter]. It checks rows, and hands them to their shard's builder.
final class WriterStage implements Stage {
  private final WriterTask task;
  private final SegmentStore store;
  private final TableDefinition table;
  private final Scratch scratch;

  private final int node;
  private final ToIntFunction<SegmentInfo.Home> shardOfWhole;

  /// Whether another node writes the same rows, and this one gets copies of its segments.
  private final boolean isSpare;

  private final int[] keyOrdinals;
  private final List<SqlType> keyTypes;

  /// A table that needs no hashing is written as one shard with all hash values.
  private final ShardMap shards;

  private final Map<Integer, SegmentBuilder> builders = new TreeMap<>();
  private BatchIndex batch = BatchIndex.FIRST;

  /// @param shardOfWhole places a segment of a table that is not hashed
  WriterStage(
      WriterTask task, ShardMap shards, int node, ToIntFunction<SegmentInfo.Home> shardOfWhole) {
    this.node = node;
    this.shardOfWhole = shardOfWhole;
    isSpare =
        task.table().distribution() instanceof Distribution.Replication
            && shards.replicaOf(node) != node;
    this.task = task;
    store = task.store();
    table = task.table();
    scratch = task.scratch();
    List<Integer> keys =
        table.distribution() instanceof Distribution.Hash hash ? hash.ordinals() : List.of();
    keyOrdinals = keys.stream().mapToInt(Integer::intValue).toArray();
    keyTypes = keys.stream().map(ordinal -> table.columns().get(ordinal).type()).toList();
    this.shards = keys.isEmpty() ? ShardMap.onePerNode(1) : shards;
  }

  @Override
  public void push(Chunk chunk) {
    if (isSpare) {
      return;
    }
    checkNotNull(chunk);
    int mark = scratch.mark();
    if (shards.shardCount() == 1) {
      builder(0).append(chunk, batch);
    } else {
      pushByShard(chunk);
    }
    scratch.release(mark);
  }

  @Override
  public void nextBatch(BatchIndex batch) {
    this.batch = batch;
  }

  @Override
  public void finish() {
    builders.values().forEach(SegmentBuilder::finish);
    task.lease().close();
    task.keeper().finish();
    store.shrinkPool();
  }

  /// Frees what is unfinished, once the task has ended.
  void abandon() {
    builders.values().forEach(SegmentBuilder::abandon);
    task.keeper().abandon();
  }

  Collection<SegmentBuilder> builders() {
    return builders.values();
  }

  private void checkNotNull(Chunk chunk) {
    for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
      ColumnDefinition column = table.columns().get(ordinal);
      boolean[] nulls = column.notNull() ? chunk.column(ordinal).nulls() : null;
      for (int row = 0; nulls != null && row < chunk.rowCount(); row++) {
        if (nulls[row]) {
          throw table.nullViolation(ordinal);
        }
      }
    }
  }

  private void pushByShard(Chunk chunk) {
    int rowCount = chunk.rowCount();
    long[] hashes = Hashes.ofRows(keyTypes, chunk.select(keyOrdinals), scratch);
    int[] shardOfRow = scratch.ints(rowCount);
    int[] rowsOfShard = new int[shards.shardCount()];
    for (int row = 0; row < rowCount; row++) {
      shardOfRow[row] = shards.shardOf(hashes[row]);
      rowsOfShard[shardOfRow[row]]++;
    }
    int[] positions = scratch.ints(rowCount);
    for (int shard = 0; shard < rowsOfShard.length; shard++) {
      if (rowsOfShard[shard] == 0) {
        continue;
      }
      checkOwned(shard);
      int mark = scratch.mark();
      Chunk part = chunk;
      if (rowsOfShard[shard] < rowCount) {
        int count = 0;
        for (int row = 0; row < rowCount; row++) {
          positions[count] = row;
          count += shardOfRow[row] == shard ? 1 : 0;
        }
        part = chunk.gather(positions, count, scratch);
      }
      builder(shard).append(part, batch);
      scratch.release(mark);
    }
  }

  private void checkOwned(int shard) {
    int owner = shards.nodeOfShard().get(shard);
    if (owner != node) {
      throw new SluiceException(
          SqlState.INTERNAL_ERROR,
          "a row of table \"%s\" that belongs on node %d reached node %d"
              .formatted(table.name(), owner, node));
    }
  }

  private SegmentBuilder builder(int shard) {
    return builders.computeIfAbsent(
        shard,
        _ ->
            new SegmentBuilder(
                task,
                shards.firstHash(shard),
                shards.lastHash(shard),
                keyOrdinals.length == 0 ? shardOfWhole : _ -> shard));
  }
}
