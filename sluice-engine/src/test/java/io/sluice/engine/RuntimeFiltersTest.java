package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.node.EncodingTransport;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// Joins whose probe rows must move, against DuckDB. `dim` has a partner for few rows of `fact`.
@ParameterizedClass
@ValueSource(ints = {2, 3, 5})
class RuntimeFiltersTest {
  private static final String REMOVED = "Rows Removed by Runtime Filter";
  private static final String BYTES = "Bytes Sent";
  private static final int FACT_ROWS = 20_000;
  private static final String TABLE =
      """
      CREATE TABLE %s %s AS
      SELECT id, id %% 7 AS v, k, k::integer AS narrow, k * 1000000007 - 5000000000000 AS sparse,
             'key ' || k::text AS name, DATE '2000-01-01' + k::integer AS day,
             (k * 0.25)::numeric(12, 2) AS price, (k * 0.5)::numeric(30, 4) AS wide,
             (k - 150)::float8 * CASE WHEN id %% 2 = 0 THEN -1 ELSE 1 END AS real,
             k::integer * INTERVAL '1 hour' AS span, ARRAY[k, 1] AS pair
      FROM (SELECT i::bigint AS id, CASE WHEN i %% 97 <> 0 THEN (%s)::bigint END AS k
            FROM generate_series(1, %d) AS g(i)) AS keyed
      """;

  private static final String LONG_TABLE =
      "CREATE TABLE long AS SELECT i % 20000 / 2 AS k FROM generate_series(1, 80000) g(i)";
  private static final Map<String, List<String>> ANSWERS = new HashMap<>();

  private static TestDatabase db;
  private static Duck duck;

  private final int nodes;

  RuntimeFiltersTest(int nodes) {
    this.nodes = nodes;
  }

  @BeforeParameterizedClassInvocation
  static void load(int nodes) {
    db = new TestDatabase(new Database(nodes, EncodingTransport::new));
    tables(true).forEach(db::run);
  }

  @BeforeAll
  static void loadDuck() throws SQLException {
    duck = new Duck();
    for (String table : tables(false)) {
      duck.run(table);
    }
  }

  @AfterAll
  static void closeDuck() throws SQLException {
    duck.close();
  }

  @AfterParameterizedClassInvocation
  static void close() {
    db.close();
  }

  @BeforeEach
  void moveTheProbeSide() {
    db.run(
        """
        RESET ALL; SET threads = 2; SET stream_min_rows = 0; SET enable_broadcast = off;
        SET enable_adaptive_stream = off; SET skew_option = off
        """);
  }

  @Test
  void everyKeyTypeIsFiltered() throws SQLException {
    for (String key :
        List.of("k", "narrow", "sparse", "name", "day", "price", "wide", "real", "span", "pair")) {
      assertFiltered("SELECT f.id, d.id FROM fact f JOIN dim d ON f.%s = d.%1$s".formatted(key));
    }
    assertFiltered("SELECT f.id, d.id FROM fact f JOIN dim d ON f.narrow = d.k");
    assertFiltered("SELECT f.id, d.id FROM fact f JOIN dim d ON f.name = d.name AND f.v = d.v");
  }

  @Test
  void joinsThatDropUnmatchedProbeRowsAreFiltered() throws SQLException {
    assertFiltered("SELECT f.id, d.id FROM fact f RIGHT JOIN dim d ON f.k = d.k AND f.v > d.v");
    assertFiltered("SELECT id FROM fact WHERE k IN (SELECT k FROM dim)");
    assertFiltered(
        "SELECT id FROM dim d WHERE EXISTS (SELECT 1 FROM fact f WHERE f.k = d.k AND f.v > d.v)");
    assertFiltered(
        "SELECT id FROM dim d WHERE NOT EXISTS (SELECT 1 FROM fact f WHERE f.k = d.k AND f.v > d.v)");
    assertFiltered("SELECT f.id, d.id FROM fact f JOIN placed d ON f.k = d.k");
  }

  @Test
  void preservedRowsAreNeverRemoved() throws SQLException {
    for (String query :
        List.of(
            "SELECT f.id, d.id FROM fact f LEFT JOIN dim d ON f.k = d.k",
            "SELECT f.id, d.id FROM fact f FULL JOIN dim d ON f.k = d.k",
            "SELECT id FROM fact f WHERE NOT EXISTS (SELECT 1 FROM dim d WHERE d.k = f.k)",
            "SELECT id FROM fact WHERE k NOT IN (SELECT k FROM dim WHERE k IS NOT NULL)",
            "SELECT id, k IN (SELECT k FROM dim) FROM fact",
            "SELECT id, EXISTS (SELECT 1 FROM dim d WHERE d.k = f.k) FROM fact f",
            "SELECT id, (SELECT d.v FROM dim d WHERE d.id = f.k) FROM fact f")) {
      assertAnswer(query);
      assertThat(db.analyze(query).values(REMOVED)).as(query).isEmpty();
    }
  }

  @Test
  void nullSafeJoinsKeepTheirNulls() throws SQLException {
    for (String key : List.of("k", "sparse", "name")) {
      String query = "SELECT f.id, d.id FROM fact f JOIN dim d ON f.%s IS NOT DISTINCT FROM d.%1$s";
      assertFiltered(query.formatted(key));
      assertFiltered(query.formatted(key) + " WHERE d.k > 0");
      assertFiltered(query.formatted(key) + " WHERE d.k IS NULL");
    }
    // A row of `twin` that was filtered out would leave a NULL, which has a partner.
    assertAnswer(
        """
        SELECT f.id, d.id FROM fact f LEFT JOIN twin t ON t.id = f.k + 1
        JOIN dim d ON t.k IS NOT DISTINCT FROM d.k
        """);
  }

  @Test
  void anEmptyBuildStopsEveryRow() throws SQLException {
    for (String key : List.of("k", "name")) {
      String query = "SELECT f.id FROM fact f JOIN dim d ON f.%s = d.%1$s WHERE d.id + d.v < 0";
      assertAnswer(query.formatted(key));
      assertThat(db.analyze(query.formatted(key)).total(REMOVED)).isEqualTo(FACT_ROWS);
    }
  }

  @Test
  void filtersPassThroughOperatorsAndSeveralStreams() throws SQLException {
    for (String probe :
        List.of(
            "SELECT k, sum(v) AS v FROM fact GROUP BY k",
            "SELECT k, count(DISTINCT v) AS v FROM fact GROUP BY k",
            "SELECT k, max(v) AS v FROM fact GROUP BY k, id % 3",
            "SELECT k, rank() OVER (PARTITION BY k ORDER BY id) AS v FROM fact",
            "SELECT k, v FROM fact UNION ALL SELECT narrow::bigint, v FROM twin",
            "SELECT k + 50 AS k, v FROM fact",
            "SELECT f.k, t.v FROM fact f JOIN twin t ON f.name = t.name AND f.k = t.k")) {
      assertFiltered("SELECT p.k, p.v, d.id FROM (%s) p JOIN dim d ON p.k = d.k".formatted(probe));
    }
  }

  @Test
  void filtersStopAboveLimitsAndOtherWindows() throws SQLException {
    for (String probe :
        List.of(
            "SELECT k, v FROM fact ORDER BY id LIMIT 9000",
            "SELECT k, rank() OVER (PARTITION BY v ORDER BY id) AS v FROM fact",
            "SELECT k, row_number() OVER (ORDER BY id) AS v FROM fact",
            "SELECT max(k) AS k, count(*) AS v FROM fact GROUP BY id % 5000")) {
      assertAnswer("SELECT p.k, p.v, d.id FROM (%s) p JOIN dim d ON p.k = d.k".formatted(probe));
    }
  }

  /// The filter drops too few rows to stay on, so it takes some rows of a group and leaves others.
  @Test
  void nothingFailsOnWhatIsLeftOfAThinnedGroup() throws SQLException {
    assertAnswer(
        """
        SELECT p.k, p.share
        FROM (SELECT k, 100 / (count(*) / 8) AS share FROM long GROUP BY k) p
        JOIN (SELECT id FROM twin WHERE id < 10000 AND id % 10 <> 0) d ON p.k = d.id
        """);
  }

  @Test
  void aBuildThatEveryNodeHasSendsNothing() throws SQLException {
    db.run("SET enable_broadcast = on");
    for (String build : List.of("copied", "dim")) {
      String query =
          """
          SELECT p.k, p.n, d.id
          FROM (SELECT k, count(*) AS n FROM fact GROUP BY k UNION ALL SELECT k, v FROM twin) p
          JOIN %s d ON p.k = d.k WHERE d.id < 40
          """
              .formatted(build);
      assertFiltered(query);
      assertThat(db.analyze(query).values("Runtime Filter")).isEmpty();
    }
  }

  /// The upper join leaves each node another part of `copied`, which is then no filter for all.
  @Test
  void aThinnedReplicaIsNotTakenForTheWhole() throws SQLException {
    db.run("SET join_collapse_limit = 1");
    assertAnswer(
        """
        SELECT p.k, p.n, c.id, d.id
        FROM (SELECT k, name, count(*) AS n FROM fact GROUP BY k, name) p
        JOIN copied c ON p.name = c.name JOIN placed d ON p.k = d.k AND c.day = d.day
        """);
  }

  @Test
  void aCteThatBothSidesReadDoesNotWaitForItself() throws SQLException {
    String query =
        """
        WITH c AS MATERIALIZED (SELECT id, k, v FROM fact)
        SELECT a.id, b.id FROM c a JOIN (SELECT * FROM c WHERE id % 400 = 0) b ON a.k = b.k
        """;
    assertFiltered(query);
    db.run("SET threads = 1; SET exchange_buffer = '1kB'");
    assertAnswer(query);
    assertAnswer(
        """
        WITH c AS MATERIALIZED (SELECT id, k FROM dim)
        SELECT f.id, a.id, b.id FROM fact f JOIN c a ON f.k = a.k JOIN c b ON f.v = b.id
        """);
  }

  @Test
  void aLimitMayAbandonTheJoin() {
    db.run("SET exchange_buffer = '1kB'");
    assertThat(db.rows("SELECT f.id FROM fact f JOIN dim d ON f.k = d.k LIMIT 3")).hasSize(3);
    assertThat(db.rows("SELECT 1 UNION ALL SELECT f.v FROM fact f JOIN dim d USING (k) LIMIT 1"))
        .containsExactly("1");
  }

  @Test
  void joinsThatAreSettledAtRunTimeAreFiltered() throws SQLException {
    db.run("RESET enable_adaptive_stream; RESET skew_option");
    String query = "SELECT f.id, d.id FROM fact f JOIN dim d ON f.k = d.k";
    assertFiltered(query);
    db.run("SET enable_broadcast = on");
    assertAnswer(query);
    assertThat(db.analyze(query).total(REMOVED)).isGreaterThan(FACT_ROWS / 2);
  }

  @Test
  void keysThatCostMoreThanTheyCouldSaveAreNotSent() throws SQLException {
    String query = "SELECT count(*), sum(t.v) FROM fact f JOIN twin t ON f.name = t.name";
    assertAnswer(query);
    assertThat(db.analyze(query).total(BYTES)).isLessThan((long) (1.01 * unfilteredBytes(query)));
  }

  @Test
  void littleToSendDoesNotWaitForOtherNodes() {
    db.run("SET stream_min_rows = 10000000");
    String query = "SELECT f.id FROM fact f JOIN dim d ON f.k = d.k";
    assertThat(db.analyze(query).total(BYTES)).isEqualTo(unfilteredBytes(query));
  }

  @Test
  void theSettingTurnsOffFiltersWithinANodeToo() {
    String query = "SELECT f.v FROM fact f JOIN dim d ON f.id = d.id";
    assertThat(db.analyze(query).total(REMOVED)).isGreaterThan(FACT_ROWS / 2);
    db.run("SET enable_runtime_filter = off");
    assertThat(db.analyze(query).values(REMOVED)).isEmpty();
  }

  private void assertFiltered(String query) throws SQLException {
    assertAnswer(query);
    String sql = "SELECT count(*) FROM (%s) AS joined".formatted(query);
    TestDatabase.Analysis analysis = db.analyze(sql);
    String plan = nodes + " nodes\n" + String.join("\n", analysis.lines());
    assertThat(analysis.total(REMOVED)).as(plan).isGreaterThan(FACT_ROWS / 2);
    assertThat(analysis.total(BYTES)).as(plan).isLessThan(unfilteredBytes(sql) / 2);
  }

  private static long unfilteredBytes(String sql) {
    db.run("SET enable_runtime_filter = off");
    long bytes = db.analyze(sql).total(BYTES);
    db.run("SET enable_runtime_filter = on");
    return bytes;
  }

  private static void assertAnswer(String query) throws SQLException {
    if (!ANSWERS.containsKey(query)) {
      ANSWERS.put(query, lines(duck.cells(query)));
    }
    assertThat(lines(db.cells(query))).as(query).isEqualTo(ANSWERS.get(query));
  }

  private static List<String> lines(List<List<String>> rows) {
    return rows.stream().map(List::toString).sorted().toList();
  }

  private static List<String> tables(boolean isDistributed) {
    UnaryOperator<String> by = placement -> isDistributed ? "DISTRIBUTE BY " + placement : "";
    return List.of(
        TABLE.formatted("fact", by.apply("HASH (id)"), "i * 7 % 10000", FACT_ROWS),
        TABLE.formatted("twin", by.apply("HASH (id)"), "i", FACT_ROWS),
        TABLE.formatted("dim", by.apply("HASH (id)"), "i * 50 % 10000", 300),
        TABLE.formatted("placed", by.apply("HASH (k)"), "i * 50 % 10000", 300),
        TABLE.formatted("copied", by.apply("REPLICATION"), "i * 50 % 10000", 300),
        LONG_TABLE);
  }
}
