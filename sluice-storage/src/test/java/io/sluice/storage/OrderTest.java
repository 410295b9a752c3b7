package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Rows keep their order however tasks and nodes share out the batches.
class OrderTest {
  private static final ShardMap SHARDS = new ShardMap(3, List.of(0, 1, 2, 0, 1, 2, 0), false);
  private static final Distribution HASH = new Distribution.Hash(List.of(0));
  private static final int ROWS = 400_000;

  private final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);
  private final List<SegmentStore> stores =
      IntStream.range(0, 3).mapToObj(node -> new SegmentStore(node, memory)).toList();
  private final TestTask task = new TestTask();

  @AfterEach
  void closingFreesEverything() {
    stores.forEach(SegmentStore::close);
    assertThat(memory.usedBytes()).isZero();
  }

  @Test
  void roundRobinKeepsTheOrderOfCommitsAndBatches() {
    for (int seed = 0; seed < 4; seed++) {
      TableManifest first = write(empty(new Distribution.RoundRobin()), 0, seed);
      TableManifest second = write(first, ROWS, seed);
      assertThat(read(first, first.morsels())).isEqualTo(LongStream.range(0, ROWS).toArray());
      assertThat(read(second, second.morsels())).isEqualTo(LongStream.range(0, 2 * ROWS).toArray());
      assertThat(second.morsels())
          .allMatch(morsel -> morsel.rowCount() > 0 && morsel.rowCount() <= 131_072);
    }
  }

  @Test
  void everyReplicaHasAllRowsInOrderInFewMorsels() {
    TableManifest manifest = write(empty(new Distribution.Replication()), 0, 1);
    assertThat(manifest.rowCount()).isEqualTo(ROWS);
    assertThat(manifest.morsels()).isEqualTo(manifest.morsels(0));
    for (int node = 0; node < 3; node++) {
      assertThat(read(manifest, manifest.morsels(node)))
          .isEqualTo(LongStream.range(0, ROWS).toArray());
      assertThat(manifest.morsels(node).stream().map(Morsel::rowCount))
          .containsExactly(65_536, 65_536, 65_536, 65_536, 65_536, 72_320);
    }
  }

  @Test
  void aHashTableHasOneOrderAndItsRowsLieInTheirShards() {
    TableManifest manifest = write(empty(HASH), 0, 1);
    TableManifest again = write(empty(HASH), 0, 2);
    long[] rows = read(manifest, manifest.morsels());
    assertThat(read(again, again.morsels())).isEqualTo(rows);
    assertThat(Arrays.stream(rows).sorted().toArray())
        .isEqualTo(LongStream.range(0, ROWS).toArray());
    for (SegmentInfo segment : manifest.segments()) {
      int shard = SHARDS.shardOf(segment.firstHash());
      assertThat(SHARDS.shardOf(segment.lastHash())).isEqualTo(shard);
      assertThat(SHARDS.shardOf(segment.firstHash() - 1)).isNotEqualTo(shard);
      assertThat(SHARDS.shardOf(segment.lastHash() + 1)).isNotEqualTo(shard);
      Morsel whole =
          new Morsel(
              segment.shard(),
              List.of(new Morsel.Slice(segment.id(), 0, segment.rowCount(), 0, null)));
      assertThat(Arrays.stream(read(manifest, List.of(whole))).map(Hashes::ofLong))
          .allMatch(hash -> SHARDS.shardOf(hash) == shard);
    }
  }

  @Test
  void aRowOnTheWrongNodeIsRefused() {
    Stage stage =
        stores
            .getFirst()
            .newWriter(empty(HASH).definition(), SHARDS, 0, task, TestTable.TEMP)
            .newStage(task);
    assertThatThrownBy(() -> stage.push(TestTable.longs(LongStream.range(0, 100).toArray())))
        .hasMessageContaining("reached node 0");
  }

  private static TableManifest empty(Distribution distribution) {
    return TableManifest.empty(TestTable.define(distribution, SqlType.BIGINT));
  }

  /// Writes ascending numbers. The batches are always the same, and the seed picks their tasks.
  private TableManifest write(TableManifest manifest, long first, int seed) {
    Random sizes = new Random(0);
    Random placement = new Random(seed);
    TableDefinition table = manifest.definition();
    List<TableWriter> writers =
        stores.stream()
            .map(
                store ->
                    store.newWriter(table, SHARDS, stores.indexOf(store), task, TestTable.TEMP))
            .toList();
    List<Stage> stages =
        IntStream.range(0, 6).mapToObj(i -> writers.get(i / 2).newStage(task)).toList();
    for (int from = 0, batch = 0; from < ROWS; batch++) {
      int to = Math.min(ROWS, from + sizes.nextInt(1 << sizes.nextInt(18)));
      int chosen = placement.nextInt(3);
      for (int node = 0; node < 3; node++) {
        int here = node;
        LongPredicate arrives =
            switch (table.distribution()) {
              case Distribution.RoundRobin _ -> _ -> here == chosen;
              case Distribution.Replication _ -> _ -> true;
              case Distribution.Hash _ -> value -> SHARDS.nodeOf(Hashes.ofLong(value)) == here;
            };
        long[] values = LongStream.range(first + from, first + to).filter(arrives).toArray();
        Stage stage = stages.get(2 * node + placement.nextInt(2));
        stage.nextBatch(new BatchIndex(batch / 5, batch % 5));
        for (int at = 0; at < values.length; at += Chunk.MAX_ROWS) {
          stage.push(
              TestTable.longs(
                  Arrays.copyOfRange(values, at, Math.min(values.length, at + Chunk.MAX_ROWS))));
        }
      }
      from = to;
    }
    stages.forEach(stage -> stage.nextBatch(BatchIndex.END));
    stages.forEach(Stage::finish);
    List<SegmentInfo> segments = new ArrayList<>();
    writers.forEach(writer -> segments.addAll(writer.segments()));
    Collections.shuffle(segments, placement);
    return manifest.append(segments);
  }

  private long[] read(TableManifest manifest, List<Morsel> morsels) {
    return morsels.stream()
        .map(
            morsel ->
                stores
                    .get(SHARDS.nodeOfShard().get(morsel.shard()))
                    .scan(manifest.definition(), List.of(morsel), List.of(0), List.of(), task))
        .flatMap(source -> task.rows(source, List.of(SqlType.BIGINT)).stream())
        .mapToLong(row -> (Long) row.getFirst())
        .toArray();
  }
}
