package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Joins whose build side is far larger than `work_mem` give DuckDB's rows, keep the orders that
/// are promised, and leave nothing behind.
class SpilledJoinsTest {
  private static final String SPILLED = "Spilled Bytes";

  /// Most rows have the `hot` key 7, and a tenth have no `gap`.
  private static final String ROWS =
      """
      SELECT i::bigint AS id, i::bigint * 7919 %% %2$d AS k,
             CASE WHEN i %% 10 < 7 THEN 7 ELSE i END AS hot,
             CASE WHEN i %% 10 = 3 THEN NULL ELSE i * 3 END AS gap,
             'name ' || (i::bigint * 31 %% %2$d) AS s, i %% 13 AS v
      FROM generate_series(1, %1$d) g(i)""";

  private static final Map<String, String> TABLES =
      Map.of(
          "a",
          ROWS.formatted(70_000, 50_021),
          "b",
          ROWS.formatted(30_000, 40_009),
          "c",
          ROWS.formatted(20, 11));

  private static final List<TestDatabase> databases = new ArrayList<>();
  private static Duck duck;

  @BeforeAll
  static void load() throws SQLException {
    duck = new Duck();
    databases.add(new TestDatabase(TestDatabase.Topology.ONE_NODE));
    databases.add(new TestDatabase(TestDatabase.Topology.THREE_NODES_ENCODED));
    for (Map.Entry<String, String> table : TABLES.entrySet()) {
      String create = "CREATE TABLE %s AS %s".formatted(table.getKey(), table.getValue());
      duck.run(create);
      databases.forEach(db -> db.run(create));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    databases.forEach(TestDatabase::close);
    duck.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*), sum(a.id * b.v), max(b.s) FROM a JOIN b ON a.k = b.k",
        "SELECT count(*), sum(a.id * b.v) FROM a JOIN b ON a.s = b.s AND a.v < b.v",
        "SELECT count(*), count(b.id), sum(a.id) FROM a LEFT JOIN b ON a.gap = b.gap AND a.v = b.v",
        "SELECT count(*), count(a.id), max(b.s) FROM a RIGHT JOIN b ON a.k = b.gap AND a.v > 2",
        "SELECT count(*), count(a.id), count(b.id) FROM a FULL JOIN b ON a.gap = b.k",
        "SELECT count(*), sum(b.id) FROM a JOIN b ON a.id = b.hot",
        "SELECT count(*), sum(a.id), count(b.s) FROM a FULL JOIN b ON a.hot = b.id",
        "SELECT count(*), sum(b.id) FROM a LEFT JOIN b ON a.id = b.hot AND b.v > 3",
        "SELECT count(*), sum(id) FROM a WHERE hot IN (SELECT hot FROM b)",
        "SELECT count(*), sum(id) FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.hot = a.k AND b.v > a.v)",
        "SELECT count(*), max(s) FROM b WHERE EXISTS (SELECT 1 FROM a WHERE a.gap = b.k)",
        "SELECT count(*), max(s) FROM b WHERE NOT EXISTS (SELECT 1 FROM a WHERE a.gap = b.k)",
        "SELECT count(*), sum(id) FROM a WHERE gap NOT IN (SELECT k FROM b)",
        "SELECT count(*) FILTER (WHERE m), count(m) FROM (SELECT k IN (SELECT gap FROM b) AS m FROM a) t",
        "SELECT count(*), sum(x.id) FROM c, LATERAL (SELECT id FROM b WHERE b.k < c.k * 900) x",
        "SELECT id, (SELECT count(*) FROM b WHERE b.k > c.id * 999) FROM c",
        "SELECT id, k * 90 > ALL (SELECT gap FROM b WHERE b.v = c.v) FROM c",
        """
    SELECT count(*), sum(p.v + q.v + r.v), max(r.s) FROM a JOIN b p ON a.k = p.id
    LEFT JOIN b q ON p.k = q.id RIGHT JOIN b r ON q.k = r.id""",
        """
    SELECT count(*), sum(b.v) FROM (SELECT k FROM a UNION ALL SELECT k FROM c UNION ALL SELECT id FROM a) u
    JOIN b ON u.k = b.k""",
        """
    WITH t AS MATERIALIZED (SELECT * FROM a)
    SELECT count(*), sum(b.v) FROM (SELECT k FROM t UNION ALL SELECT id FROM t) u LEFT JOIN b ON u.k = b.k""",
        """
    WITH RECURSIVE r(id, n) AS (SELECT id, 0 FROM a UNION ALL
      SELECT b.k, n + 1 FROM r JOIN b ON r.id = b.id WHERE n < 4)
    SELECT n, count(*), sum(id) FROM r GROUP BY n""",
        "SELECT sum(n * id) FROM (SELECT id, count(*) OVER (PARTITION BY k) AS n FROM a) t"
      })
  void answersAreDuckDbs(String query) throws SQLException {
    List<String> expected = Duck.comparable(duck.cells(query)).stream().sorted().toList();
    inEachSetting(
        db ->
            assertThat(Duck.comparable(db.cells(query)).stream().sorted())
                .containsExactlyElementsOf(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, k IN (SELECT gap FROM b) FROM a",
        "SELECT id, (SELECT s FROM b WHERE b.id = a.k), EXISTS (SELECT 1 FROM b WHERE b.hot = a.id) FROM a",
        "SELECT id, (SELECT v FROM b WHERE b.id = a.k) FROM a WHERE v = 1 LIMIT 50 OFFSET 4000",
        "SELECT id, k IN (SELECT k FROM b) FROM (SELECT * FROM a LIMIT 9000) t"
      })
  void subqueriesKeepTheOrderOfTheirRows(String query) throws SQLException {
    String ordered = query.contains("LIMIT") ? query.replace("LIMIT", "ORDER BY id LIMIT") : query;
    List<String> expected =
        Duck.comparable(duck.cells("SELECT * FROM (%s) q ORDER BY 1".formatted(ordered)));
    inEachSetting(
        db ->
            assertThat(
                    Arrays.mismatch(Duck.comparable(db.cells(query)).toArray(), expected.toArray()))
                .isEqualTo(-1));
  }

  @Test
  void anOrderReachesTablesAndFiles(@TempDir Path folder) {
    String query =
        "SELECT id, (SELECT v FROM b WHERE b.id = a.k) AS v FROM (SELECT * FROM a ORDER BY id DESC) a";
    Path file = folder.resolve("rows.csv");
    inEachSetting(
        db -> {
          db.run(
              "CREATE OR REPLACE TABLE stored AS %s; COPY (%1$s) TO '%s'".formatted(query, file));
          for (String source : List.of("stored", "'" + file + "'")) {
            TestDatabase.assertSame(
                db.longs("SELECT id::bigint FROM " + source),
                LongStream.iterate(70_000, id -> id > 0, id -> id - 1));
          }
        });
  }

  @Test
  void theBranchesOfAUnionStayApart() {
    String branch =
        "SELECT %d + 0 * b.v FROM (SELECT k FROM a UNION ALL SELECT id FROM a) u JOIN b ON u.k = b.id";
    inEachSetting(
        db -> {
          long[] values =
              db.longs(
                  branch.formatted(1) + " UNION ALL SELECT 2 UNION ALL " + branch.formatted(3));
          long joined =
              30_000
                  + LongStream.rangeClosed(1, 70_000)
                      .map(i -> i * 7919 % 50_021)
                      .filter(k -> k >= 1 && k <= 30_000)
                      .count();
          TestDatabase.assertSame(
              values, LongStream.rangeClosed(-joined, joined).map(i -> 2 + Long.signum(i)));
        });
  }

  @Test
  void explainShowsWhatSpilled() {
    String query = "SELECT sum(b.v) FROM a JOIN b ON a.k = b.k";
    inEachSetting(db -> assertThat(db.analyze(query).values(SPILLED)).isNotEmpty());
    databases.getFirst().run("RESET work_mem");
    assertThat(databases.getFirst().analyze(query).values(SPILLED)).isEmpty();
  }

  @Test
  void aLimitEndsAProbeSideWithoutEnd() {
    TestDatabase db = databases.getFirst();
    db.run("SET work_mem = '1kB'");
    assertThat(
            db.rows(
                "SELECT v FROM generate_series(1, 1000000000000000) g(i) JOIN b ON i % 50000 = b.id LIMIT 3"))
        .hasSize(3);
  }

  @Test
  void wideRowsAndHotKeysStayWithinTheMemoryLimit() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET memory_limit = '24MB'; SET threads = 2");
      assertThat(
              db.rows(
                  """
          SELECT count(*), sum(length(wide)) FROM generate_series(1, 400000) g(i) JOIN
            (SELECT CASE WHEN j % 4 > 0 THEN 7 ELSE j END AS k, lpad(j::text, 500, 'x') AS wide
             FROM generate_series(1, 120000) h(j)) w ON i = k AND wide > i::text"""))
          .containsExactly("120000|60000000");
    }
  }

  @Test
  void nothingIsLeftAfterAnyEnding(@TempDir Path folder) throws IOException {
    String join = " FROM a FULL JOIN b ON a.k = b.k";
    for (TestDatabase db : databases) {
      db.run("SET work_mem = '1kB'; SET temp_directory = '%s'".formatted(folder));
      long used = db.usedBytes();
      assertThat(db.rows("SELECT a.s, b.s" + join + " LIMIT 5")).hasSize(5);
      assertThat(db.failure("SELECT sum(1 / (b.id - 29000))" + join).state())
          .isEqualTo(SqlState.DIVISION_BY_ZERO);
      assertThat(db.failure("SELECT (SELECT id FROM b WHERE b.hot = a.id) FROM a").state())
          .isEqualTo(SqlState.CARDINALITY_VIOLATION);
      db.run("SET statement_timeout = '200ms'");
      assertThat(db.failure("SELECT sum(x.id % y.id) FROM a x JOIN a y ON x.hot = y.hot").state())
          .isEqualTo(SqlState.QUERY_CANCELED);
      db.run("RESET statement_timeout; SET temp_file_limit = '100kB'");
      assertThat(db.failure("SELECT max(a.s || b.s)" + join).state())
          .isEqualTo(SqlState.CONFIGURATION_LIMIT_EXCEEDED);
      db.run("RESET temp_file_limit; RESET temp_directory");
      assertThat(db.usedBytes()).isEqualTo(used);
      assertThat(openFilesIn(folder)).isZero();
    }
  }

  /// Temporary files have no name, so only the list of descriptors shows them, where there is one.
  private static long openFilesIn(Path folder) throws IOException {
    File[] descriptors = new File("/proc/self/fd").listFiles();
    long count = 0;
    for (File descriptor : descriptors == null ? new File[0] : descriptors) {
      try {
        count += Files.readSymbolicLink(descriptor.toPath()).startsWith(folder) ? 1 : 0;
      } catch (NoSuchFileException _) {
        // It was closed meanwhile.
      }
    }
    return count;
  }

  /// With nothing in memory and the smallest exchanges, and with some parts in memory.
  private static void inEachSetting(Consumer<TestDatabase> check) {
    for (TestDatabase db : databases) {
      for (String setting :
          List.of(
              "SET work_mem = '1kB'; SET exchange_buffer = 1; SET stream_min_rows = 0; SET enable_broadcast = off",
              "SET work_mem = '300kB'; RESET exchange_buffer; RESET stream_min_rows; RESET enable_broadcast")) {
        db.run("SET statement_timeout = '60s'; " + setting);
        check.accept(db);
      }
    }
  }
}
