package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.engine.node.EncodingTransport;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Transport;
import io.sluice.exec.query.NodeServices;
import io.sluice.plan.Expr;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Nodes that cannot hold a statement's rows get no message.
class PrunedNodesTest {
  private static final int NODES = 8;

  private final Set<Integer> reached = ConcurrentHashMap.newKeySet();
  private final TestDatabase db =
      new TestDatabase(
          new Database(
              NODES, (direct, memory) -> recording(new EncodingTransport(direct, memory))));

  @AfterEach
  void close() {
    db.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 100_000})
  void aPointQueryReachesTheNodeOfEachExecutionsKey(int rows) {
    db.run(
        "CREATE TABLE t DISTRIBUTE BY HASH (a) AS SELECT i AS a, 'row ' || i AS b FROM generate_series(1, %d) i"
            .formatted(rows));
    Set<Integer> all = new HashSet<>();
    for (long key = 1; key <= 60; key++) {
      reached.clear();
      List<Expr.Literal> parameters = List.of(new Expr.Literal(SqlType.BIGINT, key));
      try (Result result =
          db.session.execute(
              "SELECT b, a, b FROM t WHERE a = $1", parameters, new Cancellation())) {
        assertThat(TestDatabase.cells(result))
            .containsExactly(List.of("row " + key, "" + key, "row " + key));
      }
      assertThat(reached).hasSize(1);
      all.addAll(reached);
    }
    assertThat(all).hasSize(NODES);
  }

  @Test
  void conditionsOnTheWholeKeyPrune() {
    db.run(
        """
        CREATE TABLE t DISTRIBUTE BY HASH (a) AS SELECT i % 50 AS a, i AS b FROM generate_series(1, 500) i;
        CREATE TABLE u DISTRIBUTE BY HASH (a) AS SELECT i::numeric(9, 2) AS a FROM generate_series(1, 50) i;
        CREATE TABLE p DISTRIBUTE BY HASH (a, b) AS SELECT a, b % 3 AS b FROM t;
        CREATE TABLE s DISTRIBUTE BY HASH (a) AS SELECT '2024-06-01'::timestamp AS a;
        SET TIME ZONE 'Asia/Tokyo';
        ANALYZE
        """);
    assertReaches(1, "SELECT count(*) FROM t WHERE a IS NULL");
    assertReaches(1, "SELECT count(*) FROM t WHERE a = 5.0");
    assertReaches(1, "SELECT count(*) FROM t WHERE a = 5::float8");
    assertReaches(1, "SELECT count(*) FROM t WHERE a IN (1, 2) AND a IN (3, 4)");
    assertReaches(1, "SELECT count(*) FROM s WHERE a = '2024-06-01 00:00+09'::timestamptz");
    assertReaches(1, "SELECT count(*) FROM t JOIN u USING (a) WHERE u.a = 5");
    assertReaches(1, "SELECT count(*) FROM t LEFT JOIN t o USING (a) WHERE t.a = 5");
    assertReaches(1, "SELECT count(*) FROM p WHERE a = 5 AND b = 2");
    assertReaches(2, "SELECT count(*) FROM p WHERE (a, b) IN ((5, 2), (6, 0))");
    assertReaches(2, "SELECT count(*) FROM t WHERE a = ANY ('{5,6}')");
    assertReaches(2, "SELECT * FROM t JOIN t o USING (a) WHERE a = 5 OR a = 6 ORDER BY 2");
    assertReaches(2, "SELECT b FROM t WHERE a = 5 UNION ALL SELECT b FROM t WHERE a = 6");
    assertReaches(1, "UPDATE t SET b = 0 WHERE a = 5");
    assertReaches(1, "DELETE FROM u WHERE a = 5");
    assertReaches(1, "INSERT INTO p VALUES (1, 2)");
    assertReaches(NODES, "SELECT count(*) FROM p WHERE a = 5");
  }

  @Test
  void replicasTakeTurns() {
    db.run("CREATE TABLE r DISTRIBUTE BY REPLICATION AS SELECT generate_series(1, 9) AS a");
    Set<Integer> all = new HashSet<>();
    for (int turn = 0; turn < NODES; turn++) {
      assertReaches(1, "SELECT sum(a) FROM r");
      all.addAll(reached);
    }
    assertThat(all).hasSize(NODES);
  }

  /// The caller's own thread computes a small statement, and so cannot also make room for its rows.
  @Test
  void aShippedResultMayExceedItsBuffers() {
    db.run(
        """
        CREATE TABLE r DISTRIBUTE BY REPLICATION AS SELECT generate_series(1, 8000) AS a;
        SET exchange_buffer = '1kB';
        SET result_buffer = '1kB';
        """);
    TestDatabase.assertSame(
        db.longs("SELECT a, repeat('x', 99) || a FROM r"), LongStream.rangeClosed(1, 8000));
    assertThat(db.failure("SELECT 1 / (a - 7000) FROM r").state())
        .isEqualTo(SqlState.DIVISION_BY_ZERO);
  }

  private void assertReaches(int most, String sql) {
    reached.clear();
    db.run(sql);
    assertThat(reached).as(sql).hasSizeBetween(most == NODES ? NODES : 1, most);
  }

  private Transport recording(Transport inner) {
    return new Transport() {
      @Override
      public void tell(int node, Message.Notice notice) {
        note(node);
        inner.tell(node, notice);
      }

      @Override
      public <R> R ask(int node, Message.Request<R> request) {
        note(node);
        return inner.ask(node, request);
      }
    };
  }

  private void note(int node) {
    if (node != NodeServices.COORDINATOR) {
      reached.add(node);
    }
  }
}
