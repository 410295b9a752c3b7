package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.ColumnFilter.Range;
import io.sluice.exec.spi.ColumnFilter.Test.Kind;
import io.sluice.exec.spi.RowTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ScanTest {
  /// A test of the boxed values of a column.
  private static ColumnFilter test(int ordinal, SqlType type, Kind kind, Predicate<Object> passes) {
    RowTest test =
        (stored, rowCount, selected) -> {
          Vector values = stored.decompress(rowCount, Allocator.HEAP);
          int count = 0;
          for (int row = 0; row < rowCount; row++) {
            if (passes.test(Values.get(type, values, row))) {
              selected[count++] = row;
            }
          }
          return count;
        };
    return new ColumnFilter.Test(ordinal, _ -> test, kind);
  }

  @Test
  void filtersPassWhatANaiveScanDoes() {
    Random random = new Random(1);
    try (TestTable table =
        new TestTable(
            SqlType.BIGINT,
            SqlType.SMALLINT,
            SqlType.TEXT,
            SqlType.numeric(38, 2),
            SqlType.INTERVAL)) {
      List<List<Object>> all = new ArrayList<>();
      for (int count : new int[] {7, 90_000, 300, 1, 40, 20_000}) {
        List<List<Object>> rows = RandomColumns.rows(table.types, count, random);
        table.insertChunks(RandomColumns.chunks(table.types, rows, random));
        all.addAll(rows);
      }
      for (int round = 0; round < 120; round++) {
        List<ColumnFilter> filters = new ArrayList<>();
        Predicate<List<Object>> expected = _ -> true;
        for (int left = random.nextInt(4); left > 0; left--) {
          int ordinal = random.nextInt(2);
          long min =
              all.get(random.nextInt(all.size())).get(ordinal) instanceof Long low
                  ? low
                  : Long.MIN_VALUE;
          long max =
              all.get(random.nextInt(all.size())).get(ordinal) instanceof Long high
                  ? high
                  : Long.MAX_VALUE;
          filters.add(new Range(ordinal, min, max));
          expected =
              expected.and(
                  row -> row.get(ordinal) instanceof Long value && min <= value && value <= max);
        }
        for (int left = random.nextInt(3); left > 0; left--) {
          int ordinal = random.nextInt(5);
          int share = new int[] {1, 20, 500, 980}[random.nextInt(4)];
          Predicate<Object> passes =
              value -> Math.floorMod(Hashes.ofLong(Objects.hashCode(value)), 1000) < share;
          filters.add(
              test(
                  ordinal,
                  table.types.get(ordinal),
                  round % 3 == 0 ? Kind.RAISING : Kind.TOTAL,
                  passes));
          expected = expected.and(row -> passes.test(row.get(ordinal)));
        }
        List<List<Object>> found = table.select(filters.toArray(ColumnFilter[]::new));
        assertThat(found.equals(all.stream().filter(expected).toList()))
            .as("round %d", round)
            .isTrue();
      }
    }
  }

  @Test
  void aSelectiveFilterGivesOneChunkForAMorsel() {
    try (TestTable table = new TestTable(SqlType.BIGINT, SqlType.BIGINT)) {
      table.insert(
          LongStream.range(0, 65_536).mapToObj(row -> List.<Object>of(row % 1024, row)).toList());
      Range rare = new Range(0, 3, 3);
      assertThat(table.eachChunk(table.scan(List.of(1), rare), Chunk::rowCount))
          .containsExactly(64);
      assertThat(table.eachChunk(table.scan(List.of(), rare), Chunk::rowCount)).containsExactly(64);
      assertThat(table.eachChunk(table.scan(List.of()), Chunk::rowCount))
          .hasSize(32)
          .containsOnly(2048);
    }
  }

  @Test
  void anOptionalTestRestsWhileItDropsLittleAndResumesLater() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      table.insert(TestTable.rows(600_000, row -> (long) row));
      AtomicLong earlyCalls = new AtomicLong();
      Predicate<Object> isEarly =
          value -> (Long) value < 200_000 && earlyCalls.incrementAndGet() > 0;
      int passed = table.select(test(0, SqlType.BIGINT, Kind.LATE, isEarly)).size();
      assertThat(earlyCalls.get()).isLessThan(20_000);
      assertThat(passed).isBetween(200_000, 300_000);
    }
  }

  @Test
  void aRequiredTestSeesOnlyTheRowsThatEarlierOnesPassed() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      table.insert(TestTable.rows(200_000, row -> row % 100L));
      ColumnFilter guard = test(0, SqlType.BIGINT, Kind.RAISING, value -> (Long) value != 0);
      ColumnFilter division =
          test(0, SqlType.BIGINT, Kind.RAISING, value -> 100 / (Long) value == 100);
      assertThat(table.select(guard, division)).hasSize(2000);
    }
  }

  @Test
  void aTotalTestIsAskedAboutValuesRatherThanRows() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      table.insert(TestTable.rows(600_000, row -> row * 7L % 100));
      AtomicLong calls = new AtomicLong();
      Predicate<Object> isOdd =
          value -> calls.incrementAndGet() > 0 && value instanceof Long number && number % 2 == 1;
      assertThat(table.select(test(0, SqlType.BIGINT, Kind.TOTAL, isOdd))).hasSize(300_000);
      assertThat(calls.get()).isLessThan(10_000);
    }
  }
}
