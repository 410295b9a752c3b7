package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainTest {
  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.THREE_NODES_ENCODED);

  @BeforeEach
  void createTables() {
    db.run(
        """
        CREATE TABLE t1 (a int, b int, "user" text) DISTRIBUTE BY HASH (a);
        CREATE TABLE t2 (a int, b int) DISTRIBUTE BY HASH (a);
        INSERT INTO t1 SELECT i, i % 7, 'it''s ' || i FROM generate_series(1, 100) g (i);
        CREATE FUNCTION score(x int) RETURNS int NOT SHIPPABLE RETURN x + 1
        """);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void shippedStatementShowsItsOperatorsOnlyWhenAsked() {
    String join = "SELECT * FROM t1 JOIN t2 ON t1.a = t2.a";
    for (String sql : List.of(join, "INSERT INTO t2 SELECT a, b FROM t1")) {
      assertThat(db.rows("EXPLAIN (COSTS OFF) " + sql))
          .containsExactly(
              "Plan: FQS", "Data Node Scan on \"__REMOTE_FQS_QUERY__\"", "  Node/s: All datanodes");
    }
    assertThat(db.rows("EXPLAIN (VERBOSE, COSTS OFF) " + join)).contains("  ->  Hash Join");
    assertThat(db.analyze("SELECT * FROM t1").total("Bytes Sent")).isGreaterThan(800);
  }

  @Test
  void nodesAreThoseThatHoldTheRows() {
    String node = db.rows("SELECT xc_node_id FROM t1 WHERE a = 5").getFirst();
    assertThat(db.analyze("SELECT * FROM t1 WHERE a = 5").values("Node/s"))
        .containsExactly("dn" + node);
  }

  @Test
  void remoteQueryGivesItsReason() {
    assertThat(db.rows("EXPLAIN (COSTS OFF) SELECT sum(score(b)) FROM t1 WHERE a > 5"))
        .containsExactly(
            "Plan: REMOTE QUERY",
            "Reason: function score(integer) exists only on the coordinator",
            "Aggregate",
            "  ->  Data Node Scan on t1 \"_REMOTE_TABLE_QUERY_\"",
            "        Node/s: All datanodes",
            "        Remote query: SELECT b FROM t1 WHERE a > 5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a > 90 OR b = 1) AND \"user\" <> 'it''s 8'",
        "a IN (1, 2, 3, 50) AND b IS NOT NULL",
        "\"user\" LIKE '%5' AND -a / 2.0 < -10"
      })
  void remoteQueryGivesTheRowsThatAreShipped(String condition) {
    String from = " FROM t1 WHERE " + condition;
    String sql = db.analyze("SELECT sum(score(a))" + from).values("Remote query").getFirst();
    assertThat(db.rows(sql))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(db.rows("SELECT a" + from));
  }

  @Test
  void everyNodeThatWorksReportsCpuTime() {
    String json =
        db.rows("EXPLAIN (ANALYZE, FORMAT JSON) SELECT sum(hash(b) % 2) FROM t1").getFirst();
    String nodeTimes =
        "jsonb_array_elements_text($$%s$$::jsonb -> 0 -> 'CPU Time Per Node')".formatted(json);
    assertThat(db.rows("SELECT ms::numeric > 0 FROM " + nodeTimes + " t (ms)"))
        .containsExactly("t", "t", "t");
    assertThat(json).contains("\"Coordinator CPU Time\"", "\"Time Per Node\"");
  }
}
