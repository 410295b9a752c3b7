package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import io.sluice.engine.function.JavaFunction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Which kind of plan a statement gets, and that each kind gives a single node's answer.
class PlanKindsTest {
  private static final String TABLES =
      """
      CREATE TABLE t1 DISTRIBUTE BY HASH (a) AS SELECT i AS a, i % 50 AS b FROM generate_series(1, 300) i;
      CREATE TABLE t2 DISTRIBUTE BY HASH (a) AS SELECT i % 100 AS a, i AS b FROM generate_series(1, 200) i;
      CREATE TABLE rr AS SELECT i AS a, i % 7 AS b FROM generate_series(1, 60) i;
      CREATE TABLE r DISTRIBUTE BY REPLICATION AS SELECT i AS a, i % 5 AS b FROM generate_series(1, 20) i;
      CREATE FUNCTION score(x int) RETURNS int NOT SHIPPABLE RETURN x * 2;
      """;

  private static final List<String> SHIPPED =
      List.of(
          "SELECT * FROM t1 JOIN t2 ON t1.a = t2.a",
          "SELECT a, count(*) FROM t2 GROUP BY a",
          "SELECT a, rank() OVER (PARTITION BY a ORDER BY b) FROM t2",
          "SELECT * FROM rr LEFT JOIN r ON rr.b = r.a",
          "SELECT * FROM t1 WHERE a IN (1, 2, 3, 4) UNION ALL SELECT * FROM t2",
          "SELECT count(*), sum(b) FROM t2 WHERE a = 7",
          "SELECT count(*) FROM t2 WHERE a = 7 AND a = 8",
          "SELECT b, sum(b) OVER (ORDER BY b) FROM t2 WHERE a = 7 ORDER BY b DESC LIMIT 1",
          "WITH c AS MATERIALIZED (SELECT b, count(*) n FROM r GROUP BY b) SELECT * FROM c, c d ORDER BY 1, 3 LIMIT 7",
          "INSERT INTO t1 SELECT * FROM t2",
          "INSERT INTO t1 VALUES (1000, 1)",
          "INSERT INTO t1 VALUES (1000, 1) RETURNING b + 1",
          "INSERT INTO rr VALUES (1000, 1)",
          "INSERT INTO rr SELECT i, i FROM generate_series(1, 100) i",
          "INSERT INTO r VALUES (1000, 1)",
          "DELETE FROM t1 WHERE b < 10",
          "DELETE FROM t1 WHERE b < 10 RETURNING a",
          "DELETE FROM t1 USING t2 WHERE t1.a = t2.a",
          "DELETE FROM rr WHERE b IN (SELECT a FROM r)",
          "DELETE FROM r WHERE b = 1",
          "UPDATE t1 SET b = -b WHERE b < 10",
          "UPDATE t1 SET b = 0 WHERE a = 5 RETURNING old.b",
          "UPDATE t1 SET b = 0 FROM t2 WHERE t1.a = t2.a",
          "UPDATE rr SET a = -a",
          "UPDATE r SET a = -a WHERE b > 2");

  private static final List<String> STREAMED =
      List.of(
          "SELECT * FROM t1 JOIN t2 ON t1.a = t2.b",
          "SELECT * FROM t1 FULL JOIN rr ON t1.b > rr.a + 45 AND t1.a = rr.b",
          "SELECT b, count(DISTINCT a % 3) FROM t1 GROUP BY b",
          "SELECT count(*) FROM t1 WHERE a IN (1, 2, 3, 4, 5, 6)",
          "SELECT a, rank() OVER (PARTITION BY b ORDER BY a), sum(a) OVER () FROM t1",
          "SELECT * FROM t1 ORDER BY a LIMIT 5",
          "SELECT a FROM t1 WHERE b NOT IN (SELECT b FROM rr) EXCEPT SELECT b FROM t2",
          "WITH c AS MATERIALIZED (SELECT b, count(*) n FROM t1 GROUP BY b) SELECT * FROM c JOIN c d ON c.b = d.n",
          "WITH RECURSIVE c (n) AS (SELECT 1 UNION SELECT b FROM c JOIN t2 ON a = n) TABLE c",
          "SELECT score(b) FROM t1",
          "SELECT score(b) FROM t1 WHERE a = 3 ORDER BY 1 LIMIT 1",
          "INSERT INTO t1 SELECT b, a FROM t2",
          "INSERT INTO r SELECT b, count(*) FROM t1 GROUP BY b",
          "UPDATE t1 SET a = a + 1 WHERE b < 30",
          "UPDATE t1 SET a = b RETURNING old.a, a",
          "UPDATE t1 SET b = 0 FROM t2 WHERE t1.b = t2.b % 10",
          "UPDATE r SET b = 0 FROM t1 WHERE t1.b = r.a",
          "DELETE FROM r USING t1 WHERE t1.b = r.a + 40",
          "DELETE FROM rr USING t1 WHERE t1.b > rr.a",
          "WITH d AS (DELETE FROM t1 USING rr WHERE t1.b = rr.b) DELETE FROM t1 WHERE b > 45",
          "MERGE INTO t1 USING t2 ON t1.a = t2.b + 200 WHEN MATCHED THEN UPDATE SET a = -t1.a WHEN NOT MATCHED THEN INSERT VALUES (t2.b, 0)",
          "MERGE INTO r USING rr ON r.a = rr.a WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (rr.a, 0) RETURNING merge_action(), r.a");

  private static final List<String> UNSHIPPABLE =
      List.of(
          "SELECT sum(score(b)) FROM t1 WHERE a > 5",
          "SELECT * FROM t1 JOIN t2 ON t1.b = t2.b WHERE score(t1.a) > t2.a",
          "SELECT a FROM r WHERE score(b) = 4",
          "INSERT INTO t1 SELECT score(a), b FROM t2",
          "UPDATE t1 SET b = score(b) WHERE a < 50",
          "DELETE FROM rr WHERE score(b) = 4");

  @Test
  void aStatementTakesTheFirstKindThatIsEnabledAndFits() {
    try (TestDatabase one = new TestDatabase(Topology.ONE_NODE);
        TestDatabase db = new TestDatabase(Topology.FIVE_NODES_ENCODED)) {
      one.run(TABLES);
      db.run(TABLES);
      for (List<String> group : List.of(SHIPPED, STREAMED, UNSHIPPABLE)) {
        for (String sql : group) {
          List<String> expected = outcome(one, sql);
          for (int setting = 0; setting < 4; setting++) {
            boolean ships = setting < 2;
            boolean streams = setting % 2 == 0;
            db.run(
                "SET enable_fast_query_shipping = %s; SET enable_stream_operator = %s"
                    .formatted(ships, streams));
            List<String> kind;
            if (group == UNSHIPPABLE) {
              kind = remote("function score(integer) exists only on the coordinator");
            } else if (group == SHIPPED && ships) {
              kind = List.of("Plan: FQS");
            } else {
              kind = streams ? List.of("Plan: STREAM") : remote("enable_stream_operator is off");
            }
            String context = "%s, shipping %s, streams %s".formatted(sql, ships, streams);
            assertThat(heading(db, sql)).as(context).isEqualTo(kind);
            assertThat(outcome(db, sql)).as(context).isEqualTo(expected);
          }
        }
      }
    }
  }

  @Test
  void aRemoteQueryNamesItsCause(@TempDir Path directory) {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES)) {
      db.run(TABLES);
      Path file = directory.resolve("keys.csv");
      db.run("COPY (SELECT a AS k FROM r) TO '%s' (HEADER)".formatted(file));
      String join = "SELECT count(*) FROM %s JOIN '%s' f ON b = k";
      assertThat(heading(db, join.formatted("t1", file)))
          .isEqualTo(remote("file '%s' is read only on the coordinator".formatted(file)));
      assertThat(db.rows(join.formatted("t1", file))).containsExactly("120");

      String view =
          "SELECT count(*) FROM r JOIN information_schema.columns ON a = ordinal_position";
      assertThat(heading(db, view))
          .isEqualTo(remote("view information_schema.columns exists only on the coordinator"));

      db.database
          .functions()
          .register(JavaFunction.of("twice", LongUnaryOperator.class, n -> 2 * n).notShippable());
      assertThat(heading(db, "SELECT max(twice(a)) FROM t1"))
          .isEqualTo(remote("function twice(bigint) exists only on the coordinator"));

      db.run("CREATE TABLE large AS SELECT i AS b FROM generate_series(1, 300000) i");
      assertThat(heading(db, join.formatted("large", file))).containsExactly("Plan: STREAM");
      assertThat(db.rows(join.formatted("large", file))).containsExactly("20");
      assertThat(heading(db, "INSERT INTO large SELECT k FROM '%s'".formatted(file)))
          .containsExactly("Plan: STREAM");
    }
  }

  @Test
  void changedRowsStayOffTheCoordinatorAndReplicasStayAlike() {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES_ENCODED)) {
      db.run(TABLES);
      for (String sql :
          List.of(
              "UPDATE t1 SET a = -a",
              "UPDATE t1 SET b = 0 FROM t2 WHERE t1.b = t2.b",
              "DELETE FROM rr USING t1 WHERE t1.b > rr.a",
              "DELETE FROM r USING t1 WHERE t1.b = r.a",
              "MERGE INTO t1 USING rr ON t1.a = rr.a WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (rr.a, 0)")) {
        assertThat(db.rows("EXPLAIN " + sql)).as(sql).noneMatch(line -> line.contains("GATHER"));
      }
      db.run("UPDATE r SET b = random() * 1e6; UPDATE r SET a = a + b WHERE a < 9");
      db.run(
          "INSERT INTO r VALUES (0, random() * 1e6); DELETE FROM r WHERE random() < 0.2 AND a > 0");
      db.run("UPDATE r SET b = b + 1 WHERE a % 2 = 0");
      Set<List<String>> replicas = new HashSet<>();
      // Each query reads the next node's replica.
      for (int turn = 0; turn < 3; turn++) {
        replicas.add(db.rows("TABLE r"));
      }
      assertThat(replicas).hasSize(1);
    }
  }

  @Test
  void aMergeSpreadsItsNewRows() {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES_ENCODED)) {
      db.run(TABLES);
      db.run(
          """
          MERGE INTO rr USING t1 ON rr.a >= t1.a + 59 WHEN MATCHED THEN DELETE
          WHEN NOT MATCHED THEN INSERT VALUES (t1.a, -1)
          """);
      assertThat(db.rows("SELECT count(*), count(DISTINCT xc_node_id) FROM rr WHERE b = -1"))
          .containsExactly("299|3");
      assertThat(db.rows("SELECT count(*) FROM rr WHERE b >= 0")).containsExactly("59");
    }
  }

  private static List<String> remote(String reason) {
    return List.of("Plan: REMOTE QUERY", "Reason: " + reason);
  }

  private static List<String> heading(TestDatabase db, String sql) {
    return db.rows("EXPLAIN " + sql).stream()
        .filter(line -> line.startsWith("Plan: ") || line.startsWith("Reason: "))
        .toList();
  }

  /// The statement's rows and tag, and what the tables then hold. It is rolled back.
  private static List<String> outcome(TestDatabase db, String sql) {
    db.run("BEGIN");
    List<String> lines = new ArrayList<>();
    try (Result result = db.session.execute(sql)) {
      TestDatabase.cells(result).forEach(row -> lines.add(row.toString()));
      lines.add(result.commandTag());
    }
    if (!sql.startsWith("SELECT")) {
      for (String table : List.of("t1", "rr", "r")) {
        db.rows("TABLE " + table).forEach(row -> lines.add(table + " " + row));
      }
    }
    db.run("ROLLBACK");
    return lines.stream().sorted().toList();
  }
}
