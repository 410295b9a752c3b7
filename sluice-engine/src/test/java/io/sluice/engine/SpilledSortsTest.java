package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Sorts and windows over far more rows than they may hold. The input is a shuffle of the numbers
/// below a prime, so every answer is known.
class SpilledSortsTest {
  private static final int ROWS = 100_003;
  private static final String SHUFFLE =
      "(SELECT i * 7919 %% %1$d AS k FROM generate_series(1::bigint, %1$d) g (i)) shuffled";
  private static final String KEYS = SHUFFLE.formatted(ROWS);

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
  void aSortedWriteStaysSorted(TestDatabase.Topology topology) {
    try (TestDatabase db = starved(topology)) {
      db.run("CREATE TABLE t AS SELECT k FROM " + KEYS);
      String sorted = "SELECT k FROM t ORDER BY k";
      assertThat(db.analyze(sorted).total("Spilled Bytes")).isGreaterThanOrEqualTo(ROWS);
      TestDatabase.assertSame(db.longs(sorted), LongStream.range(0, ROWS));
      db.run("CREATE TABLE u AS " + sorted);
      TestDatabase.assertSame(db.longs("TABLE u"), LongStream.range(0, ROWS));
      Path file = folder.resolve("sorted.parquet");
      db.run("COPY (%s) TO '%s'".formatted(sorted, file));
      TestDatabase.assertSame(
          db.longs("SELECT k FROM '%s'".formatted(file)), LongStream.range(0, ROWS));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
  void firstRowsMayBeMany(TestDatabase.Topology topology) {
    try (TestDatabase db = starved(topology)) {
      db.run("CREATE TABLE t AS SELECT k, repeat('x', 50) || k AS s FROM " + KEYS);
      TestDatabase.assertSame(
          db.longs("SELECT k, s FROM t ORDER BY k LIMIT 30000 OFFSET 60000"),
          LongStream.range(60_000, 90_000));
      TestDatabase.assertSame(
          db.longs("SELECT DISTINCT ON (k / 2) k, s FROM t ORDER BY k / 2, k DESC"),
          LongStream.rangeClosed(0, ROWS / 2).map(half -> Math.min(2 * half + 1, ROWS - 1)));
      TestDatabase.assertSame(
          db.longs(
              "SELECT k FROM (SELECT k, rank() OVER (PARTITION BY k % 20000 ORDER BY k) AS r FROM t) q WHERE r <= 3 ORDER BY k"),
          LongStream.range(0, 60_000));
      TestDatabase.assertSame(
          db.longs("SELECT k - min(k) OVER (PARTITION BY k / 10) FROM t ORDER BY k"),
          LongStream.range(0, ROWS).map(k -> k % 10));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "TWO_NODES_ENCODED"})
  void wideRowsStayWithinTheLimit(TestDatabase.Topology topology) {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run("SET memory_limit = '32MB'; SET threads = 2; SET stream_min_rows = 0");
      String rows =
          "(SELECT k, repeat('x', 1000) || k + 100000 AS s FROM %s) wide"
              .formatted(SHUFFLE.formatted(60_013));
      TestDatabase.assertSame(
          db.longs("SELECT k FROM %s ORDER BY s".formatted(rows)), LongStream.range(0, 60_013));
      assertThat(
              db.rows(
                  "SELECT count(*) FROM (SELECT s, max(s) OVER w AS most, lag(s, 20000) OVER w AS early, k FROM %s WINDOW w AS (ORDER BY k)) q WHERE most = s AND right(early, 6)::int = k + 80000"
                      .formatted(rows)))
          .containsExactly("40013");
    }
  }

  @Test
  void sketchesOfLongFramesStayWithinTheLimit() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET memory_limit = '16MB'; SET threads = 2");
      long[] most =
          db.longs(
              "SELECT max(n) FROM (SELECT approx_count_distinct(k) OVER (ORDER BY k) AS n FROM %s) q"
                  .formatted(SHUFFLE.formatted(3001)));
      assertThat(most[0]).isBetween(2850L, 3150L);
    }
  }

  @Test
  void aListOfAllRowsFailsAlone() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET memory_limit = '16MB'; SET threads = 2");
      String query =
          "SELECT max(length(list)) FROM (SELECT string_agg(repeat('x', 200) || k, '') OVER (ORDER BY k ROWS BETWEEN %s) AS list FROM "
              + KEYS.replace("%", "%%")
              + ") q";
      SluiceException.Report failure =
          db.failure(query.formatted("CURRENT ROW AND UNBOUNDED FOLLOWING"));
      assertThat(failure.state()).isEqualTo(SqlState.OUT_OF_MEMORY);
      assertThat(failure.message()).contains("the frames of string_agg");
      // A chunk's worth of these lists would not fit.
      assertThat(db.longs(query.formatted("39 PRECEDING AND CURRENT ROW")))
          .containsExactly(40 * 205 + 3);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k FROM %s ORDER BY k",
        "SELECT k FROM (SELECT k, k::text AS s FROM %s ORDER BY k LIMIT 90000) top ORDER BY k",
        "SELECT max(k) OVER (PARTITION BY k %% 2 ORDER BY k RANGE 5000 PRECEDING) FROM %s",
        "SELECT k + 0 * count(*) OVER () FROM %s"
      })
  void nothingIsLeftHoweverItEnds(String template) throws IOException {
    String query = template.formatted(KEYS);
    try (TestDatabase db = starved(TestDatabase.Topology.ONE_NODE)) {
      long before = db.usedBytes();
      // However they are packed, the shuffled keys need two bytes each.
      assertThat(db.analyze(query).total("Spilled Bytes")).isGreaterThanOrEqualTo(ROWS * 2L);
      assertThat(db.rows("SELECT * FROM (%s OFFSET 1) q LIMIT 3".formatted(query))).hasSize(3);
      assertThat(db.failure("SELECT 1 / (a - 50000) FROM (%s) q (a)".formatted(query)).state())
          .isEqualTo(SqlState.DIVISION_BY_ZERO);
      try (Result abandoned = db.session.execute(query)) {
        assertThat(abandoned.next()).isNotNull();
      }
      db.run("SET temp_file_limit = '150kB'");
      assertThat(db.failure(query).state()).isEqualTo(SqlState.CONFIGURATION_LIMIT_EXCEEDED);
      db.run("RESET temp_file_limit; SET statement_timeout = '100ms'");
      assertThat(db.failure(template.formatted(SHUFFLE.formatted(1_000_000_007))).state())
          .isEqualTo(SqlState.QUERY_CANCELED);
      assertThat(db.usedBytes()).isEqualTo(before);
      assertThat(OpenFiles.in(folder)).isEmpty();
    }
  }

  private TestDatabase starved(TestDatabase.Topology topology) {
    TestDatabase db = new TestDatabase(topology);
    db.run(
        "SET work_mem = '64kB'; SET stream_min_rows = 0; SET temp_directory = '%s'"
            .formatted(folder));
    return db;
  }
}
