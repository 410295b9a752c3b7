package io.sluice.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.RandomRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SorterTest {
  private final TestTask task = new TestTask();

  @AfterEach
  void givesAllMemoryBack() {
    task.close();
    assertThat(task.memory().usedBytes()).isZero();
  }

  @Test
  void sortsEveryTypeInEveryDirection() {
    for (int seed = 0; seed < 120; seed++) {
      Case sample = new Case(seed, new int[] {0, 1, 30, 5000}[seed % 4]);
      sample.check(
          seed % 3 == 0 ? Plan.UNLIMITED : sample.random.nextInt(seed % 3 == 1 ? 20 : 1500));
    }
  }

  @Test
  void splitsLargeRunsAmongThreads() {
    for (int seed = 0; seed < 3; seed++) {
      new Case(seed, 80_000).check(Plan.UNLIMITED);
    }
  }

  @Test
  void findsTheFirstRowsOfReversedInput() {
    for (int seed = 0; seed < 20; seed++) {
      Case sample = new Case(seed, 7000);
      sample.rows.sort(sample.order.reversed());
      sample.check(1 + seed);
    }
  }

  @Test
  void spillsEveryTypeInEveryDirection() {
    for (int seed = 0; seed < 24; seed++) {
      Case sample = new Case(seed, seed % 8 == 0 ? 60_000 : 12_000);
      if (seed % 5 == 3) {
        sample.rows.sort(seed % 2 == 0 ? sample.order : sample.order.reversed());
      }
      sample.checkSpilled(seed % 4 == 1 ? (1 << 20) + 1 : Plan.UNLIMITED, 1 + seed % 3);
    }
  }

  @Test
  void spillsFirstRowsThatAreTooMany() {
    for (int seed = 0; seed < 4; seed++) {
      Case sample = new Case(seed, 70_000);
      sample.checkSpilled(30_000 + sample.random.nextInt(30_000), 1);
    }
  }

  @Test
  void spillsRowsThatMostlyShareOneKey() {
    for (int seed = 0; seed < 4; seed++) {
      Case sample = new Case(seed, 40_000);
      List<Object> hot =
          List.copyOf(
              sample.rows.stream().filter(row -> !row.contains(null)).findFirst().orElseThrow());
      for (List<Object> row : sample.rows) {
        if (sample.random.nextInt(10) > 0) {
          Collections.copy(row, hot.subList(0, sample.keys.size()));
        }
      }
      sample.checkSpilled(Plan.UNLIMITED, 1);
    }
  }

  @Test
  void mergesSortedStreams() {
    for (int seed = 0; seed < 40; seed++) {
      Case sample = new Case(seed, seed % 2 == 0 ? 6000 : seed / 4);
      int inputCount = 1 + seed % 5;
      List<Supplier<Chunk>> inputs = new ArrayList<>();
      for (int input = 0; input < inputCount; input++) {
        int size = sample.rows.size();
        List<List<Object>> part =
            sample.rows.subList(size * input / inputCount, size * (input + 1) / inputCount);
        part.sort(sample.order);
        Iterator<Chunk> chunks = RandomRows.chunks(sample.types, part, sample.random).iterator();
        inputs.add(() -> chunks.hasNext() ? borrow(chunks.next()) : null);
      }
      SortedMerge merge = new SortedMerge(sample.keys, sample.columns, inputs, task);
      List<List<Object>> merged = new ArrayList<>();
      for (Chunk chunk = merge.next(); chunk != null; chunk = merge.next()) {
        assertThat(chunk.rowCount()).isBetween(1, Chunk.MAX_ROWS);
        merged.addAll(TestTask.rows(chunk, sample.types));
        task.scratch().release(0);
      }
      sample.rows.sort(sample.order);
      assertThat(merged).as("seed %d", seed).isEqualTo(sample.rows);
    }
  }

  private Chunk borrow(Chunk chunk) {
    return chunk.copy(0, chunk.rowCount(), task.scratch());
  }

  private final class Case {
    final int seed;
    final Random random;
    final List<SqlType> types = new ArrayList<>();
    final List<Column> columns;
    final List<SortKey> keys = new ArrayList<>();
    final List<List<Object>> rows;
    Comparator<List<Object>> order = (_, _) -> 0;

    Case(int seed, int rowCount) {
      this.seed = seed;
      random = new Random(seed * 7919L);
      int keyCount = 1 + random.nextInt(3);
      for (int column = 0; column <= keyCount; column++) {
        types.add(RandomRows.TYPES.get(random.nextInt(RandomRows.TYPES.size())));
      }
      columns = RandomRows.columns(types, new Ids());
      for (Column column : columns.subList(0, keyCount)) {
        SortKey key = new SortKey(column, random.nextBoolean(), random.nextBoolean());
        Comparator<Object> values = RandomRows::compare;
        values = key.descending() ? values.reversed() : values;
        order =
            order.thenComparing(
                row -> row.get(column.id()),
                key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        keys.add(key);
      }
      int domain = new int[] {12, 300, 100_000}[random.nextInt(3)];
      rows = RandomRows.rows(types, rowCount, domain, random.nextInt(2) * 0.1, random);
    }

    void check(long limit) {
      sort(limit, task.newWorkArea(Long.MAX_VALUE), 1 + seed % 2);
    }

    void checkSpilled(long limit, int stageCount) {
      WorkArea area = task.newWorkArea(1);
      sort(limit, area, stageCount);
      assertThat(area.spilledBytes()).as("seed %d", seed).isPositive();
    }

    private void sort(long limit, WorkArea area, int stageCount) {
      Sorter sorter = new Sorter(keys, limit, columns, area, task);
      RandomRows.feed(sorter.sink(null), RandomRows.chunks(types, rows, random), stageCount, task);
      List<List<Object>> sorted = task.rows(sorter.results(), types);
      assertThat(keysOf(sorted))
          .as("seed %d", seed)
          .isEqualTo(keysOf(rows.stream().sorted(order).limit(limit).toList()));
      assertThat(area.grant().heldBytes()).isZero();
      assertThat(task.openFileCount()).isZero();
      if (stageCount == 1) {
        assertThat(sorted)
            .as("seed %d", seed)
            .isEqualTo(rows.stream().sorted(order).limit(limit).toList());
      }
      Map<List<Object>, Integer> available = RandomRows.bag(rows);
      assertThat(sorted).allMatch(row -> available.merge(row, -1, Integer::sum) >= 0);
    }

    private List<List<Object>> keysOf(List<List<Object>> sorted) {
      return sorted.stream().map(row -> RandomRows.canonical(row.subList(0, keys.size()))).toList();
    }
  }
}
