package io.sluice.engine;

import static io.sluice.engine.ExchangeScenarios.U;
import static io.sluice.engine.TestDatabase.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.node.EncodingTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/// Each row's position, and the nodes that did the work, on clusters whose messages pass through
/// bytes. Expected orders are computed from those of the tables `l` and `r`.
@ParameterizedClass
@CsvSource({
  "2, ROUNDROBIN", "3, ROUNDROBIN", "5, ROUNDROBIN",
  "2, HASH (i)", "3, HASH (i)", "5, HASH (i)",
  "2, REPLICATION", "3, REPLICATION", "5, REPLICATION"
})
record OrderPromiseTest(int nodes, String distribution) {
  private static final int ROWS_PER_INSERT = 5000;
  private static final int TABLE_ROWS = 4 * ROWS_PER_INSERT;

  private static TestDatabase db;
  private static long[] left;
  private static long[] right;

  /// Several inserts give every node several batches.
  @BeforeParameterizedClassInvocation
  static void load(int nodes, String distribution) {
    db = new TestDatabase(new Database(nodes, EncodingTransport::new));
    for (String table : List.of("l", "r")) {
      db.run("CREATE TABLE %s (i bigint) DISTRIBUTE BY %s".formatted(table, distribution));
    }
    for (int first = 0; first < 2 * TABLE_ROWS; first += ROWS_PER_INSERT) {
      db.run(
          "INSERT INTO %s SELECT * FROM generate_series(%d, %d)"
              .formatted(first < TABLE_ROWS ? "l" : "r", first, first + ROWS_PER_INSERT - 1));
    }
    left = db.longs("TABLE l");
    right = db.longs("TABLE r");
  }

  @AfterParameterizedClassInvocation
  static void close() {
    db.close();
  }

  @AfterEach
  void reset() {
    db.run("RESET ALL; SET threads = 4; DROP TABLE IF EXISTS out");
  }

  @Test
  void tablesKeepInsertionOrderOrThatOfTheirCommits() {
    long[] all = both().toArray();
    if (distribution.startsWith("HASH")) {
      for (int first = 0; first < all.length; first += ROWS_PER_INSERT) {
        Arrays.sort(all, first, first + ROWS_PER_INSERT);
      }
      db.run("SET threads = 1");
      assertSame(db.longs("TABLE l"), Arrays.stream(left));
    }
    assertSame(all, LongStream.range(0, 2 * TABLE_ROWS));
  }

  @Test
  void cteFeedsATableOnEveryNodeWithoutMovingARow() {
    String create = "CREATE TABLE out AS " + U + "SELECT i, hash(i) AS h FROM t";
    String plan = analyze(create);
    assertSame(db.longs("TABLE out"), both());
    assertRanOnEveryNode(plan, "Insert");
    if (isSpread()) {
      assertThat(plan).doesNotContain("Streaming").contains("\"Scan Mode\": \"BATCH\"");
      assertRanOnEveryNode(plan, "CTE Scan");
      db.run("DROP TABLE out");
      assertThat(db.analyze(create).total("Tasks")).isEqualTo(4L * nodes);
    }
  }

  @Test
  void cteFeedsAnInsertAndTheClient() {
    db.run("CREATE TABLE out AS SELECT -1::bigint AS i");
    assertSame(db.longs(U + "INSERT INTO out SELECT i FROM t RETURNING i"), both());
    assertSame(db.longs("TABLE out"), LongStream.concat(LongStream.of(-1), both()));
    assertSame(db.longs(U + "TABLE t"), both());
    assertSpreadRanOnEveryNode(U + "TABLE t", "CTE Scan");
  }

  @Test
  void cteFeedsFiles() throws IOException {
    Path folder = Files.createTempDirectory("order");
    Path csv = folder.resolve("out.csv");
    Path parquet = folder.resolve("out.parquet");
    try {
      String rows = U + "SELECT i, 'a,' || i, NULL, i FROM t";
      String plan = analyze("COPY (%s) TO '%s' (HEADER false)".formatted(rows, csv));
      assertThat(Files.readAllLines(csv))
          .isEqualTo(both().mapToObj(i -> i + ",\"a," + i + "\",," + i).toList());
      if (isSpread()) {
        assertThat(plan).contains("\"Formatted On\": \"datanodes\"");
        assertRanOnEveryNode(plan, "CTE Scan");
      }
      db.run("COPY (%s TABLE t) TO '%s'".formatted(U, parquet));
      assertSame(db.longs("SELECT i FROM '%s'".formatted(parquet)), both());
    } finally {
      Files.deleteIfExists(csv);
      Files.deleteIfExists(parquet);
      Files.delete(folder);
    }
  }

  @Test
  void batchesKeepTheirPlaceThroughNestedCtesAndSeveralReaders() {
    String query =
        U
            + """
            , gaps AS MATERIALIZED (SELECT i FROM t WHERE i / 3000 % 3 = 1),
            twice AS MATERIALIZED (SELECT -i AS i FROM gaps UNION ALL SELECT i FROM gaps)
            SELECT i FROM twice UNION ALL SELECT i + (SELECT count(*) FROM t) FROM t
            """;
    long[] gaps = both().filter(i -> i / 3000 % 3 == 1).toArray();
    long[] expected =
        concat(Arrays.stream(gaps).map(i -> -i), Arrays.stream(gaps), both().map(i -> i + 40_000));
    for (String setting :
        List.of(
            "threads = 3",
            "exchange_buffer = '1kB'",
            "enable_cte_batch_scan = off",
            "threads = 1")) {
      db.run("SET " + setting);
      assertResultAndTable(query, expected);
    }
    assertSpreadRanOnEveryNode(query, "CTE Scan");
  }

  @Test
  void laggingReaderIsSpooledInOrder() {
    db.run("SET exchange_buffer = '1kB'");
    String query = U + "SELECT i FROM t UNION ALL SELECT i FROM t";
    assertResultAndTable(query, concat(both(), both()));
    assertThat(db.analyze(query).total("Spooled Bytes")).isPositive();
  }

  @Test
  void singleBranchIsPushed() {
    String query = "WITH t AS MATERIALIZED (SELECT i FROM l WHERE i % 7 > 0) SELECT -i FROM t";
    assertResultAndTable(query, Arrays.stream(left).filter(i -> i % 7 > 0).map(i -> -i).toArray());
    assertThat(db.analyze(query).modes()).containsExactly("DIRECT");
  }

  @Test
  void unionsOfOneCteNestDeeply() {
    StringBuilder query =
        new StringBuilder("WITH t0 AS MATERIALIZED (SELECT i FROM l WHERE i < 9)");
    for (int level = 1; level <= 33; level++) {
      query.append(
          ", t%d AS MATERIALIZED (SELECT i FROM t%d WHERE i < 0 UNION ALL TABLE t%<d)"
              .formatted(level, level - 1));
    }
    assertSame(db.longs(query + " TABLE t33"), Arrays.stream(left).filter(i -> i < 9));
  }

  @Test
  void limitAndOffsetCountInOrder() {
    assertResultAndTable(
        U + "SELECT i FROM t LIMIT 9000 OFFSET 15000", both().skip(15_000).limit(9000).toArray());
    assertResultAndTable(U + "SELECT i FROM t WHERE i < 0", new long[0]);
  }

  @Test
  void unionReadsSeriesValuesAndReplicasOnceInTheirPlace() {
    db.run("CREATE TABLE copied DISTRIBUTE BY REPLICATION AS TABLE r");
    String query =
        """
        SELECT * FROM generate_series(-1::bigint, -3000, -1) UNION ALL TABLE l
        UNION ALL VALUES (7), (5) UNION ALL SELECT i FROM copied WHERE i % 2 = 0
        """;
    assertResultAndTable(
        query,
        concat(
            LongStream.rangeClosed(1, 3000).map(i -> -i),
            Arrays.stream(left),
            LongStream.of(7, 5),
            Arrays.stream(right).filter(i -> i % 2 == 0)));
    assertSpreadRanOnEveryNode(query, "Append");
    if (isSpread()) {
      assertThat(analyze("CREATE TABLE out AS " + query)).doesNotContain("Streaming");
    }
    db.run("DROP TABLE copied");
  }

  @Test
  void branchWithoutAnOrderStaysBetweenItsNeighbours() {
    String query =
        """
        TABLE l UNION ALL SELECT -1 - i % 5000 FROM r GROUP BY 1
        UNION ALL SELECT count(*) FROM l UNION ALL TABLE r
        """;
    long[] expected =
        concat(
            Arrays.stream(left),
            LongStream.range(-5000, 0),
            LongStream.of(TABLE_ROWS),
            Arrays.stream(right));
    String plan = analyze("CREATE TABLE out AS " + query);
    for (String read : List.of(query, "TABLE out")) {
      long[] actual = db.longs(read);
      Arrays.sort(actual, TABLE_ROWS, TABLE_ROWS + 5000);
      assertSame(actual, Arrays.stream(expected));
    }
    if (isSpread()) {
      assertRanOnEveryNode(plan, "Append");
    }
  }

  @Test
  void rowNumberMovesOnlyCounts() {
    String query = U + "SELECT row_number() OVER () * 100000 + i FROM t WHERE i / 3000 % 2 = 0";
    long[] kept = both().filter(i -> i / 3000 % 2 == 0).toArray();
    long[] expected =
        IntStream.range(0, kept.length).mapToLong(n -> (n + 1L) * 100_000 + kept[n]).toArray();
    assertResultAndTable(query, expected);
    assertSame(db.longs(query + " LIMIT 5"), Arrays.stream(expected).limit(5));
    db.run("SET exchange_buffer = '1kB'");
    assertSame(
        db.longs(query + " LIMIT 5 OFFSET 19000"), Arrays.stream(expected).skip(19_000).limit(5));
    if (isSpread()) {
      String plan = analyze("CREATE TABLE out AS " + query);
      assertThat(plan).contains("Batch Counts").doesNotContain("Streaming");
      assertRanOnEveryNode(plan, "Row Number");
      assertThat(analyze(query + " LIMIT 5")).doesNotContain("Batch Counts");
    }
  }

  @Test
  void rowsWithoutAnOrderAreNumberedAsTheyCome() {
    assertResultAndTable(
        "SELECT row_number() OVER () FROM (SELECT DISTINCT i / 2 FROM l UNION ALL TABLE r) AS rows",
        LongStream.rangeClosed(1, TABLE_ROWS * 3 / 2).toArray());
  }

  @Test
  void aggregatesSeeTheOrderWithoutAnyCountsMoving() {
    String query =
        U
            + "SELECT unnest(a) FROM (SELECT array_agg(i) AS a FROM t GROUP BY i % 50 ORDER BY i % 50) AS g";
    assertSame(
        db.longs(query),
        both().boxed().sorted(Comparator.comparingLong(i -> i % 50)).mapToLong(i -> i));
    assertThat(analyze(query)).doesNotContain("Batch Counts");
    assertSpreadRanOnEveryNode(query, "Row Number");
  }

  @Test
  void innerOrderByIsKept() {
    String sorted =
        "WITH s AS MATERIALIZED (SELECT i FROM l ORDER BY i DESC) SELECT i FROM s WHERE i % 3 > 0";
    long[] descending =
        LongStream.range(0, TABLE_ROWS)
            .map(i -> TABLE_ROWS - 1 - i)
            .filter(i -> i % 3 > 0)
            .toArray();
    for (String setting : List.of("threads = 4", "stream_min_rows = 0")) {
      db.run("SET " + setting);
      assertResultAndTable(
          sorted + " UNION ALL TABLE r", concat(Arrays.stream(descending), Arrays.stream(right)));
    }
    db.run("SET preserve_insertion_order = off");
    assertSame(db.longs(sorted), Arrays.stream(descending));
    db.run("CREATE TABLE out AS " + sorted + "; RESET preserve_insertion_order");
    assertSame(db.longs("TABLE out"), Arrays.stream(descending));
  }

  @Test
  void replicasGetOneOrder() {
    db.run("CREATE TABLE out DISTRIBUTE BY REPLICATION AS " + U + "TABLE t");
    assertSame(db.longs("TABLE out"), both());
    db.run(
        "INSERT INTO out SELECT -1 - i FROM (SELECT DISTINCT i FROM l UNION ALL TABLE r) AS rows");
    // Rows are deleted by their place, so a replica in another order would lose the wrong ones.
    db.run("DELETE FROM out WHERE i % 2 <> 0 OR i >= 0");
    assertThat(db.longs("SELECT count(*) FROM l JOIN out ON out.i = -1 - l.i AND l.i % 2 = 1"))
        .containsExactly(TABLE_ROWS / 2);
  }

  private boolean isSpread() {
    return !distribution.equals("REPLICATION");
  }

  private static LongStream both() {
    return LongStream.concat(Arrays.stream(left), Arrays.stream(right));
  }

  private static long[] concat(LongStream... parts) {
    return Arrays.stream(parts).flatMapToLong(part -> part).toArray();
  }

  private static void assertResultAndTable(String query, long[] expected) {
    assertSame(db.longs(query), Arrays.stream(expected));
    db.run("CREATE TABLE out AS " + query);
    assertSame(db.longs("TABLE out"), Arrays.stream(expected));
    db.run("DROP TABLE out");
  }

  private static String analyze(String sql) {
    return SpreadWritesTest.analyze(db, sql);
  }

  private void assertSpreadRanOnEveryNode(String sql, String nodeType) {
    if (isSpread()) {
      assertRanOnEveryNode(analyze(sql), nodeType);
    }
  }

  private void assertRanOnEveryNode(String plan, String nodeType) {
    assertThat(SpreadWritesTest.rowsPerNode(plan, nodeType))
        .as(plan)
        .hasSize(nodes)
        .doesNotContain(0);
  }
}
