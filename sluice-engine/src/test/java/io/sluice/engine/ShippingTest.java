package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.TypeKind;
import io.sluice.engine.function.JavaFunction;
import io.sluice.engine.node.Cluster;
import io.sluice.plan.function.FunctionId;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Data nodes lack a Java function that is not shippable, so a plan that sends it there fails.
class ShippingTest {
  private static final String TABLES =
      """
      CREATE TABLE a DISTRIBUTE BY %s AS SELECT i::bigint, i %% 7 AS k FROM generate_series(1, 5000) i;
      CREATE TABLE b DISTRIBUTE BY %s AS SELECT i::bigint AS j FROM generate_series(1, 40) i;
      """;

  /// Each must give what it gives with `(1 + ` in place of `f(`.
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT f(i) FROM a ORDER BY i",
          "SELECT i FROM a WHERE k > 0 AND f(i) % 100 = 0 AND i > 9 AND 100 / k > 1 ORDER BY 1",
          "SELECT i FROM a WHERE i = f(5)",
          "SELECT i FROM a WHERE f(k) = 2 ORDER BY f(i) DESC LIMIT 3",
          "SELECT i, j FROM a JOIN b ON f(i) = j ORDER BY 1",
          "SELECT count(*), count(j) FROM a LEFT JOIN b ON i = j AND f(i + j) % 3 = 0",
          "SELECT count(*) FROM b x JOIN b y ON f(x.j * y.j) > 90",
          "SELECT f(k), sum(f(i)), count(DISTINCT f(i % 9)) FROM a GROUP BY 1 HAVING f(count(*)) > 0 ORDER BY 1",
          "SELECT j, sum(f(j)) OVER (PARTITION BY f(j % 3)) FROM b ORDER BY 1",
          "SELECT i FROM a JOIN (VALUES (f(1)), (f(2))) v (n) ON i = n ORDER BY 1",
          "SELECT i FROM a WHERE i IN (SELECT f(j) FROM b) AND NOT EXISTS (SELECT FROM b WHERE f(j) = k) ORDER BY 1",
          "WITH c AS MATERIALIZED (SELECT f(j) AS n FROM b) SELECT n FROM c UNION ALL SELECT j FROM b, c WHERE j = n ORDER BY 1",
          "WITH RECURSIVE r (n) AS (SELECT 1::bigint UNION SELECT f(j) FROM r JOIN b ON j = n) SELECT max(n) FROM r",
          "WITH w AS (INSERT INTO b SELECT f(i) FROM a RETURNING f(j) AS n) SELECT sum(n) FROM w",
          "WITH w AS (UPDATE b SET j = f(j) WHERE f(j) > 30 RETURNING j) SELECT sum(j) FROM w");

  @ParameterizedTest
  @ValueSource(strings = {"HASH (%s)", "REPLICATION", "ROUNDROBIN"})
  void onlyTheCoordinatorRunsIt(String distribution) {
    for (TestDatabase.Topology topology :
        List.of(TestDatabase.Topology.ONE_NODE, TestDatabase.Topology.THREE_NODES_ENCODED)) {
      try (TestDatabase db = new TestDatabase(topology)) {
        db.run(TABLES.formatted(distribution.replace("%s", "i"), distribution.replace("%s", "j")));
        JavaFunction plusOne = JavaFunction.of("plus_one", LongUnaryOperator.class, n -> n + 1);
        for (JavaFunction function : List.of(plusOne, plusOne.stable())) {
          db.database.functions().register(function.notShippable());
          checkAll(db, "plus_one(");
        }
        db.database.functions().register(plusOne.stable());
        db.run(
            """
            CREATE FUNCTION plain(x bigint) RETURNS bigint NOT SHIPPABLE RETURN plus_one(x);
            CREATE FUNCTION reading(x bigint) RETURNS bigint STABLE NOT SHIPPABLE
            RETURN (SELECT x + count(*) FROM a WHERE plus_one(i) = 2 AND plus_one(x) > x)
            """);
        // Now only the SQL functions' own marks keep it from the data nodes.
        FunctionId id = new FunctionId("java.plus_one", List.of(TypeKind.BIGINT));
        Cluster cluster = db.database.cluster();
        cluster.install(id, cluster.javaKernels().find(id), false);
        checkAll(db, "plain(");
        assertThat(db.rows("SELECT count(*) FROM a WHERE plain(k) > 1 AND 100 / k = 100"))
            .containsExactly("715");
        checkAll(db, "reading(");
        if (topology.nodes > 1) {
          assertThat(db.failure("SELECT sum(plus_one(i)) FROM a").message())
              .contains("not registered on the node");
        }
      }
    }
  }

  private static void checkAll(TestDatabase db, String call) {
    for (String statement : STATEMENTS) {
      db.run("BEGIN");
      List<String> expected = db.rows(statement.replace("f(", "(1 + "));
      db.run("ROLLBACK; BEGIN");
      String sql = statement.replace("f(", call);
      assertThat(db.rows(sql)).as(sql).isNotEmpty().isEqualTo(expected);
      db.run("ROLLBACK");
    }
  }

  @Test
  void otherConditionsAndShippableFunctionsStayWithTheRows() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.THREE_NODES_ENCODED)) {
      db.run(TABLES.formatted("HASH (i)", "HASH (j)"));
      db.run(
          """
          CREATE FUNCTION kept(x bigint) RETURNS bigint NOT SHIPPABLE RETURN x % 11;
          CREATE FUNCTION sent(x bigint) RETURNS bigint RETURN x % 13;
          CREATE FUNCTION listed(n bigint) RETURNS SETOF bigint NOT SHIPPABLE RETURN (SELECT max(j % 17) FROM b WHERE j < n)
          """);
      String plan =
          String.join(
              "\n", db.rows("EXPLAIN SELECT i FROM a WHERE sent(i) = 0 AND kept(i) = 0 AND k = 3"));
      assertThat(plan).containsSubsequence("% 11", "Data Node Scan", "% 13", "k = 3");
      assertThat(String.join("\n", db.rows("EXPLAIN SELECT * FROM listed(9)")))
          .containsSubsequence("% 17", "< 9", "Data Node Scan");
    }
  }
}
