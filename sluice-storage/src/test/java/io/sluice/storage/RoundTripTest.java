package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
  static final SqlType[] ALL_TYPES = {
    SqlType.BOOLEAN,
    SqlType.SMALLINT,
    SqlType.INTEGER,
    SqlType.BIGINT,
    SqlType.numeric(18, 2),
    SqlType.numeric(38, 4),
    SqlType.NUMERIC,
    SqlType.REAL,
    SqlType.DOUBLE,
    SqlType.TEXT,
    SqlType.BYTEA,
    SqlType.DATE,
    SqlType.TIMESTAMP,
    SqlType.INTERVAL
  };

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyTypeComesBackAsWritten(boolean isStored, @TempDir Path directory) {
    Random random = new Random(1);
    for (SqlType type : ALL_TYPES) {
      try (TestTable table = isStored ? new TestTable(directory, type) : new TestTable(type)) {
        List<List<Object>> all = new ArrayList<>();
        for (int count : new int[] {1, 2, 33, 2047, 80_000, 5, 2049}) {
          List<List<Object>> rows = RandomColumns.rows(table.types, count, random);
          table.insertChunks(RandomColumns.chunks(table.types, rows, random));
          all.addAll(rows);
        }
        if (isStored) {
          table.reopen();
        }
        assertThat(table.manifest.rowCount()).isEqualTo(all.size());
        assertThat(table.select().equals(all)).as("%s", type).isTrue();
      }
    }
  }

  @Test
  void vectorsFromAScanCanBeWrittenAgain() {
    try (TestTable source = new TestTable(SqlType.TEXT, SqlType.numeric(38, 0));
        TestTable target = new TestTable(SqlType.TEXT, SqlType.numeric(38, 0))) {
      List<List<Object>> rows = RandomColumns.rows(source.types, 200_000, new Random(2));
      source.insert(rows);
      target.insertChunks(
          source.eachChunk(
              source.scan(List.of(0, 1)),
              chunk -> chunk.copy(0, chunk.rowCount(), Allocator.HEAP)));
      assertThat(target.select().equals(rows)).isTrue();
    }
  }

  @Test
  void boundsAreTightWhateverTheWriterClaimedOrNullRowsHold() {
    try (TestTable table = new TestTable(SqlType.BIGINT)) {
      long[] values =
          LongStream.range(0, 2048).map(row -> row % 3 == 0 ? -999 : row % 50).toArray();
      boolean[] nulls = new boolean[2048];
      IntStream.range(0, 2048).forEach(row -> nulls[row] = row % 3 == 0);
      table.insertChunks(List.of(new Chunk(new Vector[] {new LongVector(values, nulls)}, 2048)));
      LongVector read =
          table.eachChunk(table.scan(List.of(0)), chunk -> (LongVector) chunk.column(0)).getFirst();
      assertThat(List.of(read.min(), read.max())).containsExactly(0L, 49L);
    }
  }

  @Test
  void aWideNumericWhoseValuesFitHasOneLane() {
    try (TestTable table = new TestTable(SqlType.numeric(38, 0))) {
      WideVector wide = new WideVector(new long[][] {{5, -7, 9}, {0, -1, 0}}, null);
      table.insertChunks(List.of(new Chunk(new Vector[] {wide}, 3)));
      assertThat(table.eachChunk(table.scan(List.of(0)), chunk -> chunk.column(0)))
          .hasOnlyElementsOfType(LongVector.class);
      assertThat(table.select()).hasToString("[[5], [-7], [9]]");
    }
  }

  @Test
  void segmentsShareADictionaryThatHasStoppedGrowing() {
    try (TestTable table = new TestTable(SqlType.TEXT)) {
      table.insert(TestTable.rows(200_000, row -> "mode " + row % 7));
      List<TextEntries> entries =
          table.eachChunk(
              table.scan(List.of(0)), chunk -> ((TextVector) chunk.column(0)).entries());
      assertThat(table.segmentIds()).hasSize(4);
      assertThat(entries.getFirst().isDictionary()).isTrue();
      assertThat(entries).allMatch(each -> each == entries.getFirst());
      assertThat(table.storedBytes()).isLessThan(200_000 * 2 / 3);
    }
  }

  @Test
  void textThatDoesNotRepeatIsCompressed() {
    try (TestTable table = new TestTable(SqlType.TEXT)) {
      Random random = new Random(3);
      List<List<Object>> rows = TestTable.rows(20_000, _ -> RandomColumns.sentence(random, 10));
      table.insert(rows);
      long characters = rows.stream().mapToLong(row -> row.getFirst().toString().length()).sum();
      assertThat(table.storedBytes()).isLessThan(characters / 3);
      assertThat(table.select().equals(rows)).isTrue();
    }
  }

  @Test
  void largeValuesMakeSmallSegmentsAndChunks() {
    try (TestTable table = new TestTable(SqlType.BYTEA)) {
      Random random = new Random(4);
      List<List<Object>> rows =
          TestTable.rows(
              100,
              row -> {
                byte[] bytes = new byte[row == 50 ? 9 << 20 : 400_000];
                random.nextBytes(bytes);
                return ByteBuffer.wrap(bytes);
              });
      table.insert(rows);
      assertThat(table.segmentIds()).hasSize(2);
      assertThat(table.eachChunk(table.scan(List.of(0)), Chunk::rowCount)).allMatch(n -> n < 20);
      assertThat(table.select().equals(rows)).isTrue();
    }
  }
}
