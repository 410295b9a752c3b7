package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Statements at the limit of nesting run through every stage, whatever the caller's stack.
class NestingTest {
  private static final int SMALL_STACK_BYTES = 256 << 10;

  /// Statements of about that many levels over `t`, whose one row has `i` = 1, with their answers.
  private static Map<String, String> nested(int levels) {
    int half = levels / 2;
    Map<String, String> all = new LinkedHashMap<>();
    all.put("SELECT i" + " + i".repeat(levels) + " FROM t", "" + (levels + 1));
    all.put("SELECT length(''" + " || i".repeat(levels) + ") FROM t", "" + levels);
    all.put("SELECT " + "(".repeat(levels) + "i" + ")".repeat(levels) + " FROM t", "1");
    all.put("SELECT " + "abs(".repeat(levels) + "-i" + ")".repeat(levels) + " FROM t", "1");
    all.put("SELECT i" + "::text::int".repeat(half) + " FROM t", "1");
    all.put("SELECT i FROM t WHERE " + "NOT NOT ".repeat(half) + "i = 1", "1");
    all.put(
        "SELECT i FROM t WHERE "
            + "(i < 0 OR (i > 0 AND ".repeat(half / 2)
            + "i = 1"
            + "))".repeat(half / 2),
        "1");
    all.put(
        "SELECT "
            + "CASE WHEN i < 0 THEN 0 ELSE ".repeat(levels)
            + "i"
            + " END".repeat(levels)
            + " FROM t",
        "1");
    all.put(
        "SELECT i + 1 AS i FROM (".repeat(half) + "TABLE t" + ")".repeat(half), "" + (half + 1));
    all.put("SELECT max(i) AS i FROM (".repeat(half) + "TABLE t" + ")".repeat(half), "1");
    all.put("SELECT " + "(SELECT ".repeat(half) + "i FROM t" + ")".repeat(half), "1");
    all.put(
        "WITH c0 AS (TABLE t)"
            + IntStream.range(0, half)
                .mapToObj(n -> ", c" + (n + 1) + " AS (SELECT i + 1 AS i FROM c" + n + ")")
                .collect(Collectors.joining())
            + " TABLE c"
            + half,
        "" + (half + 1));
    return all;
  }

  @Test
  void runsOnASmallStack() throws Exception {
    Thread.Builder caller = Thread.ofPlatform().stackSize(SMALL_STACK_BYTES);
    check(Topology.ONE_NODE, caller, 42, 200);
    check(Topology.THREE_NODES_ENCODED, caller, 42, 990);
  }

  @Test
  void runsOnAVirtualThread() throws Exception {
    check(Topology.ONE_NODE, Thread.ofVirtual(), 42, 100);
  }

  private static void check(Topology topology, Thread.Builder caller, int... depths)
      throws Exception {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run("CREATE TABLE t (i integer); INSERT INTO t VALUES (1)");
      FutureTask<Void> task = new FutureTask<>(() -> check(db, depths), null);
      caller.start(task);
      task.get();
    }
  }

  private static void check(TestDatabase db, int... depths) {
    for (int levels : depths) {
      nested(levels)
          .forEach(
              (sql, answer) -> {
                assertThat(db.rows(sql)).as("%.60s", sql).containsExactly(answer);
                assertThat(db.rows("EXPLAIN ANALYZE " + sql)).isNotEmpty();
              });
    }
    for (String sql : nested(10_000).keySet()) {
      assertThat(db.failure(sql).message()).contains("nests more than 1000 levels");
    }
  }
}
