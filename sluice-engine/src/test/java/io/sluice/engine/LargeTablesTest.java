package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tables that are large or wide for their `memory_limit`.
class LargeTablesTest {
  private static final int ROWS = 1_000_000;
  private static final String CREATE =
      "CREATE TABLE t AS SELECT i, hash(i) AS a, hash(-i) AS b, hash(i + 1) AS c FROM generate_series(1, %d) s(i)"
          .formatted(ROWS);

  private static void assertWhole(TestDatabase db) {
    assertThat(
            db.longs(
                "SELECT count(*) FROM t WHERE a = hash(i) AND b = hash(-i) AND c = hash(i + 1)"))
        .containsExactly(ROWS);
    TestDatabase.assertSame(db.longs("SELECT i FROM t"), LongStream.rangeClosed(1, ROWS));
  }

  @Test
  void aTableLargerThanTheLimitGoesToTheTemporaryDirectory() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET memory_limit = '16MB'; " + CREATE);
      assertWhole(db);
      db.run("DELETE FROM t WHERE i > 10; VACUUM t");
      assertThat(db.longs("SELECT sum(i)::bigint FROM t")).containsExactly(55);
    }
  }

  @Test
  void loweringTheLimitMovesTablesOut() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED)) {
      db.run(CREATE + "; SET memory_limit = '20MB'");
      assertWhole(db);
    }
  }

  @Test
  void aWideTableIsWrittenInLittleMemory() {
    String columns =
        IntStream.range(0, 300)
            .mapToObj("'value ' || hash(i + %1$d) AS c%1$d"::formatted)
            .collect(Collectors.joining(", "));
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET memory_limit = '128MB'");
      db.run(
          "CREATE TABLE wide AS SELECT i, %s FROM generate_series(1, 5000) s(i)"
              .formatted(columns));
      assertThat(
              db.longs(
                  "SELECT count(*) FROM wide WHERE c0 = 'value ' || hash(i) AND c299 = 'value ' || hash(i + 299)"))
          .containsExactly(5000);
    }
  }

  @Test
  void aLoadThatFailsOrIsCancelledLeavesNoFile(@TempDir Path directory) throws IOException {
    try (TestDatabase db = new TestDatabase(Database.open(directory, 2, false))) {
      db.run("SET memory_limit = '32MB'; CREATE TABLE t (a bigint)");
      String insert = "INSERT INTO t SELECT hash(i) + %s FROM generate_series(1, 1000000000) s(i)";
      assertThat(db.failure(insert.formatted("0 / (2000000 - i)")).message())
          .isEqualTo("division by zero");
      assertThat(segmentFiles(directory)).isEmpty();
      db.run("SET statement_timeout = '300ms'");
      assertThat(db.failure(insert.formatted("0")).message()).contains("statement timeout");
      assertThat(segmentFiles(directory)).isEmpty();
      db.run(
          "RESET statement_timeout; INSERT INTO t SELECT hash(i) FROM generate_series(1, 100000) s(i)");
      assertThat(segmentFiles(directory)).isNotEmpty();
    }
  }

  private static List<Path> segmentFiles(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(".segment")).toList();
    }
  }
}
