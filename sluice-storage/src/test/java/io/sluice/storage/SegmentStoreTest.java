package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SegmentStoreTest {
  private static List<Chunk> randomChunks(int count) {
    Random random = new Random(count);
    return IntStream.range(0, count)
        .mapToObj(_ -> TestTable.longs(random.longs(2048).toArray()))
        .toList();
  }

  @Test
  void aNullInANotNullColumnIsRefused() {
    try (TestTable table = new TestTable(SqlType.TEXT)) {
      List<ColumnDefinition> columns = List.of(new ColumnDefinition("city", SqlType.TEXT, true));
      TableDefinition sales =
          new TableDefinition(2, "sales", columns, new Distribution.RoundRobin());
      Stage stage =
          table
              .store
              .newWriter(sales, ShardMap.onePerNode(1), 0, table.task, TestTable.TEMP)
              .newStage(table.task);
      Chunk chunk =
          TestTask.chunks(table.types, TestTable.rows(9, row -> row == 8 ? null : "Oslo"))
              .getFirst();
      stage.push(new Chunk(chunk.columns(), 8));
      assertThatThrownBy(() -> stage.push(chunk))
          .hasMessage(
              "null value in column \"city\" of relation \"sales\" violates not-null constraint")
          .matches(error -> ((SluiceException) error).state() == SqlState.NOT_NULL_VIOLATION);
    }
  }

  @Test
  void discardFreesEverythingWhereverMemoryRanOut() {
    try (TestTable table = new TestTable(SqlType.BIGINT, SqlType.TEXT)) {
      List<Chunk> chunks =
          TestTask.chunks(table.types, RandomColumns.rows(table.types, 70_000, new Random(1)));
      int failures = 0;
      boolean finished = false;
      for (long limit = 0; !finished; limit += 40_000) {
        table.memory.setLimitBytes(limit);
        TableWriter writer = table.newWriter();
        try {
          Stage stage = writer.newStage(table.task);
          chunks.forEach(stage::push);
          stage.finish();
          finished = true;
        } catch (SluiceException e) {
          assertThat(e.state()).isEqualTo(SqlState.OUT_OF_MEMORY);
          failures++;
        }
        writer.discard();
        assertThat(table.memory.usedBytes()).isZero();
      }
      assertThat(failures).isGreaterThan(5);
    }
  }

  @Test
  void droppedMemoryIsReusedUnlessTheLimitIsNear() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      List<Chunk> chunks = randomChunks(1000);
      table.insertChunks(chunks);
      assertThat(table.memory.usedBytes()).isBetween(2048 * 8000L, 2048 * 8200L);
      long pooled = table.store.pool().pooledBytes();
      table.store.drop(table.segmentIds());
      assertThat(table.store.pool().pooledBytes()).isEqualTo(pooled);
      table.insertChunks(chunks);
      assertThat(table.store.pool().pooledBytes()).isEqualTo(pooled);
      table.memory.setLimitBytes(20 << 20);
      table.store.drop(table.segmentIds());
      assertThat(table.store.pool().pooledBytes()).isLessThanOrEqualTo(5 << 20);
    }
  }

  @Test
  void smallInsertsStaySmall() {
    try (TestTable table = new TestTable(SqlType.BIGINT, SqlType.TEXT)) {
      for (long i = 0; i < 1000; i++) {
        table.insert(List.of(List.of(i, "a" + i), List.of(i * i, "b"), List.of(-i, "c")));
      }
      assertThat(table.memory.usedBytes()).isLessThan(1 << 20);
      assertThat(table.store.pool().pooledBytes()).isLessThan(1 << 20);
      assertThat(table.eachChunk(table.scan(List.of(0, 1)), Chunk::rowCount)).hasSize(2);
    }
  }

  @Test
  void anOpenScanOutlivesADrop() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      table.insertChunks(randomChunks(3));
      List<List<Object>> rows = table.select();
      MorselSource scan = table.scan(List.of(0));
      table.store.drop(table.segmentIds());
      table.insertChunks(randomChunks(4));
      assertThat(table.task.rows(scan, table.types)).isEqualTo(rows);
    }
  }

  @Test
  void tasksWriteAtOnce() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      List<Chunk> chunks = randomChunks(200);
      TableWriter writer = table.newWriter();
      IntStream.range(0, 4)
          .parallel()
          .forEach(
              batch -> {
                try (TestTask task = new TestTask()) {
                  Stage stage = writer.newStage(task);
                  stage.nextBatch(new BatchIndex(0, batch));
                  chunks.subList(50 * batch, 50 * batch + 50).forEach(stage::push);
                  stage.finish();
                }
              });
      table.manifest = table.manifest.append(writer.segments());
      List<List<Object>> rows =
          chunks.stream().flatMap(chunk -> TestTask.rows(chunk, table.types).stream()).toList();
      assertThat(table.select().equals(rows)).isTrue();
    }
  }
}
