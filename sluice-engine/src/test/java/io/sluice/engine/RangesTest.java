package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Sorts and windows across nodes give DuckDB's answers.
class RangesTest {
  private static final String ROWS =
      """
      SELECT i AS id,
        CASE WHEN i % 11 <> 0 THEN i % 3 END AS few,
        CASE WHEN i % 10 < 7 THEN 5 WHEN i % 97 <> 0 THEN i * 7919 % 1009 - 300 END AS hot,
        CASE WHEN i % 13 <> 0 THEN 'a long common prefix ' || i * 31 % 499 END AS name,
        CAST(CAST(i * 17 % 2003 - 1000 AS numeric(30, 2)) * 0.25 AS numeric(30, 2)) AS price,
        CAST(i * 29 % 401 - 200 AS double precision) / 8 AS f,
        DATE '2020-01-01' + CAST(i / 40 AS integer) AS day,
        CASE WHEN i % 7 <> 0 AND i > 3000 THEN CAST(i * 13 % 101 - 50 AS integer) END AS v
      FROM generate_series(1, 9000) g(i)
      """;

  private static final List<String> ORDERS =
      List.of(
          "few NULLS LAST",
          "hot DESC NULLS LAST",
          "name DESC NULLS FIRST, few NULLS FIRST",
          "price",
          "f DESC, day",
          "day",
          "id > 0");

  /// Each is the same for all peers.
  private static final String BY_PEERS =
      """
      rank() OVER w, dense_rank() OVER w, round(1e6 * percent_rank() OVER w + 0.123),
      round(1e6 * cume_dist() OVER w + 0.123), count(*) OVER w, sum(v) OVER w, sum(f) OVER w,
      sum(price) FILTER (WHERE few = 1) OVER w, min(name) OVER w, max(f) OVER w, bit_xor(v) OVER w,
      round(1000 * CAST(var_pop(v) OVER w AS double precision) + 0.123),
      count(v) OVER (w GROUPS UNBOUNDED PRECEDING),
      sum(v) OVER (w RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
      """;

  private static final String BY_ROWS =
      """
      row_number() OVER w, ntile(7) OVER w, ntile(20000) OVER w, ntile(NULL) OVER w,
      sum(v) OVER (w ROWS UNBOUNDED PRECEDING), max(name) OVER (w ROWS UNBOUNDED PRECEDING)
      """;

  private static Duck duck;
  private static final List<TestDatabase> CLUSTERS = new ArrayList<>();

  @BeforeAll
  static void load() throws SQLException {
    duck = new Duck();
    duck.run("CREATE TABLE t AS " + ROWS);
    duck.run("CREATE TABLE copies AS " + ROWS);
    CLUSTERS.add(loaded(new TestDatabase(new Database(2, (direct, _) -> direct)), "ROUNDROBIN"));
    CLUSTERS.add(loaded(new TestDatabase(Topology.THREE_NODES_ENCODED), "HASH (id)"));
    // Four values, so at least one node is empty.
    CLUSTERS.add(loaded(new TestDatabase(Topology.FIVE_NODES_ENCODED), "HASH (few)"));
    CLUSTERS.get(1).run("SET threads = 1; SET exchange_buffer = '1kB'");
  }

  private static TestDatabase loaded(TestDatabase cluster, String distribution) {
    cluster.run("SET stream_min_rows = 0");
    cluster.run("CREATE TABLE t DISTRIBUTE BY " + distribution + " AS " + ROWS);
    cluster.run("CREATE TABLE copies DISTRIBUTE BY REPLICATION AS SELECT * FROM t");
    return cluster;
  }

  @AfterAll
  static void close() throws SQLException {
    duck.close();
    CLUSTERS.forEach(TestDatabase::close);
  }

  @Test
  void peersThatSpanNodesGetOneRankAndOneTotal() throws SQLException {
    for (String order : ORDERS) {
      agrees(
          "SELECT id, %s FROM t WINDOW w AS (ORDER BY %s) ORDER BY id".formatted(BY_PEERS, order));
    }
    agrees(
        "SELECT id, %s FROM t WINDOW w AS (PARTITION BY 1 ORDER BY v) ORDER BY id"
            .formatted(BY_PEERS));
  }

  @Test
  void keysOfAnyTypeHaveRanges() throws SQLException {
    for (String key :
        List.of(
            "CASE WHEN few = 1 THEN 'NaN'::float8 ELSE f * 0 END",
            "CASE WHEN id % 2 = 0 THEN INTERVAL '24 hours' ELSE INTERVAL '1 day' END * (id % 3)",
            "price * 1000000 * 1000000 * 1000000 DESC",
            "CAST(id % 5 AS numeric) * 0.5",
            "CAST(name AS char(30))",
            "ARRAY[id % 2, id % 3]")) {
      agrees(
          ("SELECT r, d, count(*), sum(id) FROM (SELECT id, rank() OVER w r, dense_rank() OVER w d"
                  + " FROM t WINDOW w AS (ORDER BY %s)) s GROUP BY r, d ORDER BY r")
              .formatted(key));
    }
  }

  @Test
  void rowsAreNumberedAcrossNodes() throws SQLException {
    for (String order : ORDERS) {
      agrees(
          "SELECT id, %s FROM t WINDOW w AS (ORDER BY %s, id) ORDER BY id"
              .formatted(BY_ROWS, order));
    }
    agrees(
        "SELECT few, min(n), max(n), count(DISTINCT n) FROM (SELECT few, row_number() OVER"
            + " (ORDER BY few NULLS LAST) n FROM t) s GROUP BY few ORDER BY 2");
  }

  @Test
  void peersKeepAnInnerOrder() {
    for (TestDatabase cluster : CLUSTERS) {
      assertThat(
              cluster.rows(
                  "SELECT count(*) FROM (SELECT id, row_number() OVER (ORDER BY id > 0) n FROM"
                      + " (SELECT id FROM t ORDER BY id DESC) a) b WHERE n = 9001 - id"))
          .containsExactly("9000");
    }
  }

  @Test
  void fewRowsOrNoneLeaveRangesEmpty() throws SQLException {
    for (String filter : List.of("id < 0", "id % 9000 = 17", "id % 3000 = 5", "id % 1000 < 2")) {
      agrees(
          "SELECT id, %s FROM t WHERE %s WINDOW w AS (ORDER BY few NULLS LAST) ORDER BY id"
              .formatted(BY_PEERS, filter));
      agrees(
          "SELECT id, sum(v) OVER (), count(*) OVER () FROM t WHERE %s ORDER BY id"
              .formatted(filter));
    }
  }

  @Test
  void windowsWithoutKeysSeeAllNodes() throws SQLException {
    agrees(
        "SELECT id, sum(price) OVER (), min(name) OVER (), avg(f) FILTER (WHERE v > 0) OVER (),"
            + " count(v) OVER (PARTITION BY 'x') FROM t ORDER BY id");
    agrees("SELECT id, rank() OVER (), cume_dist() OVER (), sum(v) OVER () FROM t ORDER BY id");
    agrees(
        "SELECT count(DISTINCT n), max(n) FROM (SELECT row_number() OVER (PARTITION BY 1) n FROM"
            + " (SELECT DISTINCT id FROM t) d) s");
  }

  @Test
  void peersOnSeveralNodesRoundAFloatSumAlike() {
    for (TestDatabase cluster : CLUSTERS) {
      assertThat(
              cluster.rows(
                  """
                  SELECT count(DISTINCT a), count(DISTINCT b), count(DISTINCT c), count(DISTINCT d)
                  FROM (SELECT k, sum(x) OVER () a, sum(x) OVER w b, stddev(x) OVER w c,
                          sum(x) OVER (w RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) d
                        FROM (SELECT id % 10 = 0 k, sqrt(id) x FROM t) r WINDOW w AS (ORDER BY k)) s
                  WHERE NOT k
                  """))
          .containsExactly("1|1|1|1");
    }
  }

  @Test
  void otherCallsRunOnOneNodeAndGoOn() throws SQLException {
    agrees(
        """
        SELECT s.*, t.name FROM (
          SELECT id, lag(id) OVER w AS previous, sum(v) OVER (w ROWS 2 PRECEDING), rank() OVER w
          FROM t WINDOW w AS (ORDER BY price, id)) s
        JOIN t ON t.id = s.previous ORDER BY s.id
        """);
    agrees(
        "SELECT t.id FROM t JOIN (SELECT hot FROM t ORDER BY price, id LIMIT 9) s ON t.id = s.hot"
            + " ORDER BY 1");
  }

  @Test
  void rankFiltersKeepTheSameRows() throws SQLException {
    for (String partition : List.of("", "PARTITION BY 1", "PARTITION BY day > '2020-03-01'")) {
      for (String call :
          List.of(
              "row_number() OVER (%s ORDER BY f, id)",
              "rank() OVER (%s ORDER BY f DESC)", "dense_rank() OVER (%s ORDER BY price)")) {
        for (String test : List.of("n <= 30", "4 > n", "n = 1")) {
          agrees(
              "SELECT id, n FROM (SELECT id, %s n FROM t) s WHERE %s ORDER BY id"
                  .formatted(call.formatted(partition), test));
        }
      }
    }
    agrees("SELECT DISTINCT ON (day) day, id FROM t ORDER BY day, price, id");
    agrees(
        "SELECT id, rank() OVER (PARTITION BY name, few ORDER BY f), sum(v) OVER (PARTITION BY"
            + " name, day), count(*) OVER (PARTITION BY 2, name) FROM t ORDER BY id");
  }

  @Test
  void aGlobalWindowPutsOutItsOrder() throws SQLException {
    agrees("SELECT row_number() OVER (ORDER BY price, id), id FROM t");
    agrees("SELECT f, rank() OVER (ORDER BY f DESC) FROM t ORDER BY f");
    agrees("SELECT row_number() OVER (ORDER BY price, id), id FROM t LIMIT 5 OFFSET 4000");
    agrees(
        """
        WITH r AS MATERIALIZED (SELECT id, row_number() OVER (ORDER BY f, id) n FROM t)
        SELECT a.id, b.id FROM r a JOIN r b ON a.n = b.n + 1 ORDER BY 1
        """);
  }

  @Test
  void abandonedRangesHoldNobodyUp() {
    String ranked = "SELECT rank() OVER (ORDER BY f) + sum(v) OVER () FROM t";
    for (TestDatabase cluster : CLUSTERS) {
      assertThat(cluster.rows("(SELECT 1 UNION ALL " + ranked + ") LIMIT 1")).containsExactly("1");
      assertThat(cluster.rows(ranked + " LIMIT 1")).hasSize(1);
    }
  }

  @Test
  void sortedWritesKeepTheirOrder() throws SQLException {
    for (String order : ORDERS) {
      String query = "SELECT id, name FROM t ORDER BY " + order + ", id";
      List<List<String>> expected = duck.cells(query);
      for (TestDatabase cluster : CLUSTERS) {
        for (String target : List.of("ROUNDROBIN", "REPLICATION")) {
          cluster.run("CREATE TABLE sorted DISTRIBUTE BY " + target + " AS " + query);
          List<List<String>> stored = cluster.cells("SELECT * FROM sorted");
          cluster.run("DROP TABLE sorted");
          assertThat(stored).as("%s into %s", query, target).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void eachShardAndEachBranchKeepsItsOrder() throws SQLException {
    String sorted = "SELECT id, few FROM t ORDER BY price, id";
    String first = "SELECT id FROM t ORDER BY f, id";
    String second = "SELECT row_number() OVER (ORDER BY day) FROM t";
    List<List<String>> ofShard = duck.cells("SELECT id FROM t WHERE few = 1 ORDER BY price, id");
    List<List<String>> both = new ArrayList<>(duck.cells(first));
    both.addAll(duck.cells(second));
    for (TestDatabase cluster : CLUSTERS) {
      cluster.run("CREATE TABLE hashed DISTRIBUTE BY HASH (few) AS " + sorted);
      cluster.run("CREATE TABLE two AS (" + first + ") UNION ALL " + second);
      assertThat(cluster.cells("SELECT id FROM hashed WHERE few = 1")).isEqualTo(ofShard);
      assertThat(cluster.cells("SELECT * FROM two")).isEqualTo(both);
    }
  }

  @Test
  void theWorkOnAReplicaIsDoneOnce() throws SQLException {
    for (String query :
        List.of(
            "SELECT id FROM copies ORDER BY price, id",
            "SELECT row_number() OVER (ORDER BY f, id) - id FROM copies",
            "SELECT rank() OVER (PARTITION BY day ORDER BY f) - id FROM copies ORDER BY id")) {
      List<List<String>> expected = duck.cells(query);
      for (TestDatabase cluster : CLUSTERS) {
        cluster.run("CREATE TABLE made AS " + query);
        List<List<String>> stored = cluster.cells("SELECT * FROM made");
        cluster.run("DROP TABLE made");
        assertThat(stored).as(query).isEqualTo(expected);
      }
    }
  }

  @Test
  void errorsAreThoseOfOneNode() {
    for (TestDatabase cluster : CLUSTERS) {
      // No node's own rows overflow.
      assertThat(cluster.failure("SELECT sum(2.5e304::float8) OVER (ORDER BY id) FROM t").state())
          .isEqualTo(SqlState.NUMERIC_VALUE_OUT_OF_RANGE);
      assertThat(cluster.failure("SELECT sum(2.5e304::float8) OVER () FROM t").state())
          .isEqualTo(SqlState.NUMERIC_VALUE_OUT_OF_RANGE);
      assertThat(cluster.failure("SELECT ntile(0) OVER (ORDER BY id) FROM t").state())
          .isEqualTo(SqlState.INVALID_ARGUMENT_FOR_NTILE);
    }
  }

  private static void agrees(String query) throws SQLException {
    List<String> expected = Duck.comparable(duck.cells(query));
    for (TestDatabase cluster : CLUSTERS) {
      List<String> actual = Duck.comparable(cluster.cells(query));
      assertThat(actual.size()).as(query).isEqualTo(expected.size());
      for (int row = 0; row < actual.size(); row++) {
        if (!actual.get(row).equals(expected.get(row))) {
          assertThat(actual.get(row)).as("row %d of %s", row, query).isEqualTo(expected.get(row));
        }
      }
    }
  }
}
