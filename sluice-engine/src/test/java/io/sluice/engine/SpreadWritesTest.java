package io.sluice.engine;

import static io.sluice.engine.TestDatabase.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.node.EncodingTransport;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// Where written rows land, and in what order.
@ParameterizedClass
@ValueSource(ints = {2, 3, 5})
class SpreadWritesTest {
  private final int nodes;
  private final TestDatabase db;

  SpreadWritesTest(int nodes) {
    this.nodes = nodes;
    db = new TestDatabase(new Database(nodes, EncodingTransport::new));
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void everyNodeMakesItsOwnPartOfASeries() {
    String plan =
        analyze(db, "CREATE TABLE t AS SELECT i, random() FROM generate_series(1, 330000) AS s(i)");
    assertThat(plan).doesNotContain("Streaming");
    assertThat(rowsPerNode(plan, "Insert")).hasSize(nodes).containsOnly(330_000 / nodes);
    assertSame(db.longs("TABLE t"), LongStream.rangeClosed(1, 330_000));
  }

  @Test
  void oneBatchOfOneNodeIsSpread() {
    assertEven(analyze(db, "CREATE TABLE t AS SELECT generate_series(1, 100000)"));
    assertSame(db.longs("TABLE t"), LongStream.rangeClosed(1, 100_000));
  }

  @Test
  void skewedRowsAreSpreadInTheirOrder() {
    db.run("CREATE TABLE skewed (i bigint, k int) DISTRIBUTE BY HASH (k)");
    for (int batch = 0; batch < 25; batch++) {
      db.run(
          "INSERT INTO skewed SELECT i, CASE WHEN i %% 10 = 0 THEN i ELSE 7 END FROM generate_series(%d, %d) AS s(i)"
              .formatted(batch * 1000, batch * 1000 + 999));
    }
    assertEven(analyze(db, "CREATE TABLE t AS TABLE skewed"));
    assertSame(db.longs("TABLE t"), Arrays.stream(db.longs("TABLE skewed")));
  }

  @Test
  void hashOrderDependsOnNeitherThreadsNorBatches() {
    String create = "CREATE OR REPLACE TABLE t DISTRIBUTE BY HASH (i) AS SELECT i FROM ";
    db.run(create + "generate_series(200000, 1, -1) AS s(i)");
    long[] first = db.longs("TABLE t");
    db.run("CREATE TABLE source AS SELECT i FROM generate_series(1, 200000) AS s(i)");
    for (int threads : new int[] {1, 3}) {
      db.run("SET threads = " + threads);
      db.run(create + "source ORDER BY i DESC");
      assertSame(db.longs("TABLE t"), Arrays.stream(first));
    }
    // The rows descend within each shard, so they can rise only where the next shard takes over.
    assertThat(IntStream.range(1, first.length).filter(row -> first[row] > first[row - 1]).count())
        .isLessThan(2L * nodes);
  }

  @Test
  void nodesTakeTurnsAtAReplicaWithDeletedRows() {
    db.run(
        """
        CREATE TABLE source AS SELECT i FROM generate_series(1, 300000) AS s(i) WHERE i % 11 > 0;
        CREATE TABLE copied DISTRIBUTE BY REPLICATION AS TABLE source;
        DELETE FROM copied WHERE i BETWEEN 40000 AND 130000
        """);
    assertSame(
        db.longs("SELECT i FROM source WHERE i < 0 UNION ALL TABLE copied"),
        LongStream.rangeClosed(1, 300_000).filter(i -> i % 11 > 0 && (i < 40_000 || i > 130_000)));
  }

  @Test
  void returnedRowsComeInTheOrderOfTheInput() {
    db.run("CREATE TABLE source AS SELECT i FROM generate_series(1, 9000) AS s(i)");
    for (String distribution : List.of("ROUNDROBIN", "HASH (i)", "REPLICATION")) {
      db.run("CREATE OR REPLACE TABLE t (i int) DISTRIBUTE BY " + distribution);
      for (String rows : List.of("TABLE source", "SELECT * FROM generate_series(1, 9000)")) {
        db.run(
            "WITH new AS (INSERT INTO t %s RETURNING i) INSERT INTO source SELECT i FROM new WHERE i < 0"
                .formatted(rows));
        assertSame(
            db.longs(
                "WITH new AS (INSERT INTO t %s RETURNING i) TABLE new UNION ALL SELECT i + 9000 FROM source"
                    .formatted(rows)),
            LongStream.rangeClosed(1, 18_000));
      }
      assertThat(db.longs("SELECT count(*) FROM t")).containsExactly(36_000);
    }
  }

  @Test
  void cteIsRedistributedOnceForAllItsReaders() {
    db.run("CREATE TABLE source AS SELECT i FROM generate_series(1, 100000) AS s(i)");
    String query =
        """
        WITH t AS MATERIALIZED (TABLE source)
        SELECT count(*) FROM t AS a JOIN t AS b USING (i) JOIN t AS c USING (i)
        """;
    assertThat(db.longs(query)).containsExactly(100_000);
    assertThat(db.rows("EXPLAIN " + query).toString()).containsOnlyOnce("REDISTRIBUTE");
  }

  static String analyze(TestDatabase db, String sql) {
    return String.join("\n", db.rows("EXPLAIN (ANALYZE, FORMAT JSON) " + sql));
  }

  /// Of the first operator of the type.
  static long[] rowsPerNode(String plan, String nodeType) {
    Matcher rows =
        Pattern.compile(
                "\"Node Type\": \"" + nodeType + "\".*?\"Rows Per Node\": \\[(.*?)]",
                Pattern.DOTALL)
            .matcher(plan);
    assertThat(rows.find()).as("%s in %s", nodeType, plan).isTrue();
    return Arrays.stream(rows.group(1).split(", ", -1)).mapToLong(Long::parseLong).toArray();
  }

  private void assertEven(String plan) {
    long[] rows = rowsPerNode(plan, "Insert");
    assertThat(rows).hasSize(nodes);
    assertThat(Arrays.stream(rows).max().orElseThrow() * nodes)
        .as(Arrays.toString(rows))
        .isLessThanOrEqualTo(Arrays.stream(rows).sum() * 5 / 4);
  }
}
