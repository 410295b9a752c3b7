package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Aggregates and recursions with hardly any `work_mem`.
class SpilledAggregatesTest {
  private static final int ROWS = 20_000;
  private static final int RANDOM_QUERIES = Integer.getInteger("sluice.spill.queries", 10);

  /// `hot` is 0 in seven rows of ten, and `v` is NULL in one of eleven.
  private static final String TABLE =
      """
    CREATE TABLE t AS
    SELECT i, i * 7919 %% 30011 AS k, CASE WHEN i %% 10 < 7 THEN 0 ELSE i %% 5003 END AS hot,
           CASE WHEN i %% 11 > 0 THEN i * 104729 %% 20011 END AS v,
           repeat('x', (i %% 40)::int) || (i * 31 %% 25013)::text AS s, 'word' || (i %% 3000)::text AS word
    FROM generate_series(1::bigint, %d) g (i)
    """
          .formatted(ROWS);

  private static final List<String> KEYS =
      List.of(
          "k",
          "hot",
          "i % 3",
          "v",
          "s",
          "word",
          "k::int",
          "k::float8 / 8",
          "(k / 7.0)::numeric(12, 2)",
          "k::numeric * 1e22",
          "s::char(50)",
          "s::bytea",
          "date '2000-01-01' + k::int",
          "timestamp '2000-01-01' + hot * interval '1 hour'",
          "v * interval '1 minute'",
          "v > 9000",
          "ARRAY[hot, v]",
          "to_jsonb(word)",
          "repeat(hot::text, 60)");

  /// None depends on the order in which rows arrive.
  private static final List<String> FOLDS =
      List.of(
          "count(*)",
          "count(v)",
          "sum(v)",
          "sum(v::numeric * 1e20)",
          "sum(v::float8)",
          "sum(v * interval '1 second')",
          "avg(v)",
          "avg(v::numeric(12, 3))",
          "min(s)",
          "max(s || repeat('y', 200))",
          "min(v)",
          "max(ARRAY[v, k])",
          "any_value(word)",
          "bool_and(v > 5)",
          "bool_or(v > 20000)",
          "bit_and(v)",
          "bit_or(v)",
          "bit_xor(v)",
          "approx_count_distinct(v)",
          "var_pop(v)",
          "stddev(v::numeric / 4)",
          "regr_count(v, k)",
          "regr_avgx(v, k)",
          "count(DISTINCT v)",
          "sum(DISTINCT k)",
          "count(DISTINCT s) FILTER (WHERE v > 100)",
          "sum(k) FILTER (WHERE v IS NULL)");

  private static final List<String> ORDERED =
      List.of(
          "string_agg(s, word ORDER BY i DESC)",
          "string_agg(DISTINCT word, ',' ORDER BY word)",
          "string_agg(s, ',' ORDER BY s) FILTER (WHERE i < 0)",
          "array_agg(v ORDER BY k, i)",
          "array_agg(DISTINCT v ORDER BY v DESC)",
          "array_agg(CASE WHEN i > 15000 THEN i / 4.0 ELSE i END ORDER BY i)",
          "json_agg(s ORDER BY i)",
          "jsonb_agg(v ORDER BY i) FILTER (WHERE k % 3 = 0)",
          "json_object_agg(word, v ORDER BY i)",
          "jsonb_object_agg(word, v ORDER BY i)",
          "sum(DISTINCT v ORDER BY v)",
          "max(s ORDER BY k)",
          "percentile_cont(0.5) WITHIN GROUP (ORDER BY v)",
          "percentile_cont(0.3) WITHIN GROUP (ORDER BY v * interval '1 day' DESC)",
          "percentile_cont(ARRAY[0, NULL, 0.25, 1]) WITHIN GROUP (ORDER BY k)",
          "percentile_disc(0.9) WITHIN GROUP (ORDER BY s) FILTER (WHERE v > 50)",
          "percentile_disc(NULL::float8) WITHIN GROUP (ORDER BY k)",
          "percentile_disc(0.5) WITHIN GROUP (ORDER BY v) FILTER (WHERE v IS NULL)",
          "mode() WITHIN GROUP (ORDER BY word DESC)",
          "mode() WITHIN GROUP (ORDER BY hot)",
          "rank(9000) WITHIN GROUP (ORDER BY v)",
          "dense_rank(1, 900) WITHIN GROUP (ORDER BY i % 2, v / 9 DESC)",
          "percent_rank('xx') WITHIN GROUP (ORDER BY s)",
          "cume_dist(0) WITHIN GROUP (ORDER BY hot)");

  private static final String MANY_GROUPS =
      "SELECT i::text, count(*) FROM generate_series(1, %d) g (i) GROUP BY 1";
  private static final String MANY_LISTS =
      "SELECT i %% 2 * i, mode() WITHIN GROUP (ORDER BY i) FROM generate_series(1, %d) g (i) GROUP BY 1";
  private static final String MANY_SEEN =
      "WITH RECURSIVE r (n) AS (SELECT generate_series(1, %d) UNION SELECT -n FROM r) TABLE r";

  @TempDir private static Path folder;
  private static List<TestDatabase> databases;
  private static Duck duck;

  @BeforeAll
  static void load() throws SQLException {
    databases =
        List.of(
            new TestDatabase(TestDatabase.Topology.ONE_NODE),
            new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED));
    databases.forEach(db -> db.run("%s; SET temp_directory = '%s'".formatted(TABLE, folder)));
    duck = new Duck();
    duck.run(TABLE);
  }

  @BeforeEach
  void starve() {
    databases.forEach(
        db -> db.run("SET work_mem = '64kB'; RESET temp_file_limit; RESET statement_timeout"));
  }

  @AfterAll
  static void close() throws SQLException {
    databases.forEach(TestDatabase::close);
    duck.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s, word, count(*), sum(v), min(s) FROM t GROUP BY 1, 2",
        "SELECT DISTINCT s, hot FROM t",
        "SELECT b.s, a.i % 3, count(*) FROM t a JOIN t b ON a.k = b.i GROUP BY 1, 2",
        "SELECT hot, count(DISTINCT s), count(DISTINCT v), max(k) FROM t GROUP BY 1",
        "SELECT word, k, grouping(word, k), sum(v) FROM t GROUP BY CUBE (word, k)",
        "SELECT s FROM t UNION SELECT word FROM t",
        "SELECT s FROM t INTERSECT ALL SELECT s FROM t WHERE v > 5000",
        "SELECT k, word FROM t EXCEPT SELECT v, word FROM t",
        "SELECT hot, percentile_cont(0.5) WITHIN GROUP (ORDER BY v) + 0.25, percentile_disc(0.75) WITHIN GROUP (ORDER BY s), count(*) FROM t GROUP BY 1",
        "SELECT mode() WITHIN GROUP (ORDER BY hot), md5(string_agg(s, '-' ORDER BY k DESC, i)), md5(string_agg(DISTINCT word, '' ORDER BY word)) FROM t",
        "WITH RECURSIVE r (s, n) AS (SELECT s, 1 FROM t UNION ALL SELECT s || n::text, n + 1 FROM r WHERE n < 3) SELECT n, count(*), max(s), sum(length(s)) FROM r GROUP BY 1",
        "WITH RECURSIVE r (n) AS (SELECT k * 9 FROM t UNION SELECT (n * 3 + d) % 200003 FROM r, (VALUES (1), (2)) v (d)) SELECT count(*), sum(n) FROM r",
        "WITH RECURSIVE r (s, n) AS (SELECT s, k FROM t UNION SELECT s, n / 200 FROM r) SELECT count(*), sum(n), sum(length(s)) FROM r",
        "WITH RECURSIVE r (n) AS (SELECT i FROM generate_series(10000::bigint, 150000) g (i) UNION SELECT k FROM r JOIN t ON t.i = r.n) SELECT count(*), sum(n) FROM r"
      })
  void agreesWithDuckDb(String query) throws SQLException {
    List<String> expected = sorted(Duck.comparable(duck.cells(query)));
    for (TestDatabase db : databases) {
      assertSame(sorted(Duck.comparable(db.cells(query))), expected, query);
    }
    assertThat(databases.getFirst().analyze(query).total("Spilled Bytes")).isPositive();
  }

  @Test
  void everyOrderedAggregateTakesAGroupThatIsTooLargeForMemory() {
    assertAsInMemory(
        databases.getFirst(), "SELECT %s FROM t".formatted(String.join(", ", ORDERED)));
  }

  @Test
  void everyFoldIsMergedFromDisk() {
    List<String> calls = FOLDS.stream().filter(call -> !call.contains("DISTINCT")).toList();
    assertAsInMemory(
        databases.getLast(), "SELECT k, %s FROM t GROUP BY 1".formatted(String.join(", ", calls)));
  }

  @Test
  void randomKeysAndCallsGiveWhatTheyGiveInMemory() {
    for (int seed = 0; seed < RANDOM_QUERIES; seed++) {
      Random random = new Random(seed);
      String keys =
          KEYS.get(2 * seed % KEYS.size())
              + (seed >= 10 && random.nextBoolean()
                  ? ""
                  : ", " + KEYS.get((2 * seed + 1 + seed / 10) % KEYS.size()));
      String calls =
          Stream.of(FOLDS, FOLDS, random.nextBoolean() ? FOLDS : ORDERED)
              .map(choices -> pick(choices, random))
              .collect(Collectors.joining(", "));
      TestDatabase db = pick(databases, random);
      db.run("SET best_agg_plan = " + pick(List.of(0, 2, 3), random));
      assertAsInMemory(db, "SELECT %1$s, %2$s FROM t GROUP BY %1$s".formatted(keys, calls));
      db.run("RESET best_agg_plan");
    }
  }

  @Test
  void manyThreadsShareALowLimit() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET threads = 8; SET memory_limit = '64MB'");
      String sums =
          IntStream.range(0, 60)
              .mapToObj(n -> "sum(i + %d)".formatted(n))
              .collect(Collectors.joining(" + "));

      assertThat(
              db.rows(
                  "SELECT min(s) FROM (SELECT %s AS s FROM generate_series(1::bigint, 300000) g (i) GROUP BY hash(i)) q"
                      .formatted(sums)))
          .containsExactly("1830");
      assertThat(
              db.longs(
                  "SELECT percentile_disc(0) WITHIN GROUP (ORDER BY i) FROM generate_series(1, 3000000) g (i) GROUP BY i % 8"))
          .containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7, 8);
    }
  }

  @Test
  void aListKeepsTheOrderOfItsSubquery() {
    String expected =
        IntStream.range(0, ROWS)
            .mapToObj(i -> Integer.toString(ROWS - i))
            .collect(Collectors.joining(","));
    for (TestDatabase db : databases) {
      assertSame(
          db.rows("SELECT string_agg(i::text, ',') FROM (SELECT i FROM t ORDER BY i DESC) s"),
          List.of(expected),
          "the list");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UNION", "UNION ALL"})
  void aRecursionKeepsTheOrderOfItsSeed(String union) {
    long[] rows =
        databases
            .getFirst()
            .longs(
                "WITH RECURSIVE r (n) AS (SELECT i FROM generate_series(150000, 1, -1) g (i) %s SELECT n - 1 FROM r WHERE n = 1) TABLE r"
                    .formatted(union));
    TestDatabase.assertSame(rows, LongStream.iterate(150_000, n -> n >= 0, n -> n - 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {MANY_GROUPS, MANY_LISTS, MANY_SEEN})
  void nothingIsLeftHoweverItEnds(String template) throws IOException {
    String query = template.formatted(80_000);
    for (TestDatabase db : databases) {
      long before = db.usedBytes();
      db.run("SELECT count(*) FROM (%s) q".formatted(query));
      assertThat(db.rows(query + " LIMIT 3")).hasSize(3);
      assertThat(
              db.failure("SELECT 1 / (length(a::text) - 4) FROM (%s) q (a)".formatted(query))
                  .state())
          .isEqualTo(SqlState.DIVISION_BY_ZERO);
      try (Result abandoned = db.session.execute(query)) {
        assertThat(abandoned.next()).isNotNull();
      }
      db.run("SET temp_file_limit = '100kB'");
      assertThat(db.failure(query).state()).isEqualTo(SqlState.CONFIGURATION_LIMIT_EXCEEDED);
      db.run("RESET temp_file_limit; SET statement_timeout = '100ms'");
      assertThat(db.failure(template.formatted(500_000_000)).state())
          .isEqualTo(SqlState.QUERY_CANCELED);
      db.run("RESET statement_timeout");
      assertThat(db.usedBytes()).isEqualTo(before);
      assertThat(OpenFiles.in(folder)).isEmpty();
    }
  }

  private static void assertAsInMemory(TestDatabase db, String query) {
    db.run("RESET work_mem");
    List<String> expected = sorted(db.rows(query));
    db.run("SET work_mem = '64kB'");
    assertSame(sorted(db.rows(query)), expected, query);
  }

  /// Without printing megabytes.
  private static void assertSame(List<String> actual, List<String> expected, String query) {
    assertThat(actual.size()).as(query).isEqualTo(expected.size());
    assertThat(Arrays.mismatch(actual.toArray(), expected.toArray()))
        .as("the first row that differs: %s", query)
        .isEqualTo(-1);
  }

  private static List<String> sorted(List<String> rows) {
    return rows.stream().sorted().toList();
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
