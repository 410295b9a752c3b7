package io.sluice.engine;

import static io.sluice.engine.ExchangeScenarios.ROWS;
import static io.sluice.engine.ExchangeScenarios.U;
import static io.sluice.engine.ExchangeScenarios.all;
import static io.sluice.engine.TestDatabase.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.engine.TestDatabase.Analysis;
import io.sluice.engine.TestDatabase.Topology;
import io.sluice.plan.Expr;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// Ordered CTEs into tables, files and results. The rows are checked on a cluster too.
@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class CteScenariosTest {
  private final TestDatabase db;
  private final boolean isOneNode;
  @TempDir Path folder;

  CteScenariosTest(Topology topology) {
    db = ExchangeScenarios.withTables(topology);
    isOneNode = topology.nodes == 1;
  }

  @AfterEach
  void close() {
    db.close();
  }

  private static void assertModes(Analysis analysis, String... modes) {
    assertThat(analysis.modes()).as("%s", analysis).containsExactlyInAnyOrder(modes);
  }

  private void assertOnOneNode(Analysis analysis, String counter, long expected) {
    if (isOneNode) {
      assertThat(analysis.total(counter)).as(counter).isEqualTo(expected);
    }
  }

  private Analysis assertCreates(String query, LongStream expected, String... modes) {
    Analysis analysis = db.analyze("CREATE OR REPLACE TABLE out AS " + query);
    assertModes(analysis, modes);
    assertSame(db.longs("SELECT * FROM out"), expected);
    return analysis;
  }

  private Analysis assertCopies(String query, String name, String... modes) {
    Analysis analysis = db.analyze("COPY (%s) TO '%s'".formatted(query, folder.resolve(name)));
    assertModes(analysis, modes);
    assertSame(db.longs("SELECT i FROM '%s'".formatted(folder.resolve(name))), all());
    return analysis;
  }

  @Test
  void scenario01CreateTableAs() {
    for (int run = 0; run < 5; run++) {
      assertOnOneNode(assertCreates(U + "SELECT i FROM t", all(), "BATCH"), "Tasks", 4);
    }
  }

  @Test
  void scenario02FewerBatchesThanTasks() {
    db.run(
        "CREATE TABLE a AS SELECT i FROM l WHERE i < 1000; CREATE TABLE b AS SELECT i + 1000 AS i FROM a");
    assertCreates(
        "WITH t AS MATERIALIZED (SELECT i FROM a UNION ALL SELECT i FROM b) SELECT i FROM t",
        LongStream.range(0, 2000),
        "BATCH");
  }

  @Test
  void scenario03PreparedLimitWithOffset() {
    assertThat(db.analyze(U + "SELECT i FROM t LIMIT 1 OFFSET 750000").modes())
        .containsExactly("BATCH");
    List<Expr.Literal> parameters = List.of(new Expr.Literal(SqlType.BIGINT, 750_000L));
    for (int run = 0; run < 5; run++) {
      try (Result result =
          db.session.execute(
              U + "SELECT i FROM t LIMIT 1 OFFSET $1", parameters, new Cancellation())) {
        assertThat(TestDatabase.longs(result)).containsExactly(750_000);
      }
    }
  }

  @Test
  void scenario04LimitReleasesClaims() {
    db.run("SET exchange_buffer = '256kB'");
    assertCreates(U + "SELECT i FROM t LIMIT 250000", all().limit(250_000), "BATCH");
  }

  @Test
  void scenario05NestedCteWithLimit() {
    assertCreates(
        U + ", u AS MATERIALIZED (SELECT i FROM t) SELECT i FROM u LIMIT 750000",
        all().limit(750_000),
        "BATCH",
        "BATCH");
  }

  @Test
  void scenario06DirectCountBesideBatchLimit() {
    db.run("SET exchange_buffer = '64kB'");
    String query = U + "SELECT i, (SELECT count(*) FROM t) AS n FROM t LIMIT 250000";
    Analysis analysis = assertCreates(query, all().limit(250_000), "DIRECT", "BATCH");
    assertThat(db.rows("SELECT DISTINCT n FROM out")).containsExactly("1200000");
    assertThat(analysis.values("Directory Ranges")).hasSize(1);
    assertThat(analysis.total("Spooled Bytes")).isGreaterThan(8L * ROWS / 2);
  }

  @Test
  void scenario07FilteredBranches() {
    long[] expected = all().filter(i -> i % (i < 600_000 ? 7 : 11) != 0).toArray();
    assertThat(expected).hasSize(1_059_740);
    assertCreates(
        "WITH t AS MATERIALIZED (SELECT i FROM l WHERE i % 7 <> 0 UNION ALL SELECT i FROM r WHERE i % 11 <> 0) SELECT i FROM t",
        Arrays.stream(expected), "BATCH");
  }

  @Test
  void scenario08BranchesEmptyAtRunTime() {
    assertCreates(
        "WITH t AS MATERIALIZED (SELECT i FROM l WHERE i % 2 = 3 UNION ALL SELECT i FROM r WHERE i % 2 = 3) SELECT i FROM t",
        LongStream.empty(), "BATCH");
  }

  @Test
  void scenario09OneExecutor() {
    db.run("SET threads = 1");
    assertCreates(U + "SELECT i FROM t", all(), "BATCH");
  }

  @Test
  void scenario12ThroughSecondCteIntoParquet() {
    assertCopies(
        U + ", u AS MATERIALIZED (SELECT i FROM t) SELECT i FROM u",
        "nested.parquet",
        "BATCH",
        "DIRECT");
  }

  @Test
  void scenario13HashColumnOnEightThreads() {
    db.run(
        """
        SET threads = 8;
        CREATE OR REPLACE TABLE l AS SELECT i FROM generate_series(0::bigint, 9999999) AS s(i);
        CREATE OR REPLACE TABLE r AS SELECT i + 10000000 AS i FROM l
        """);
    Analysis analysis = db.analyze("CREATE TABLE out AS " + U + "SELECT i, hash(i) AS h FROM t");
    assertModes(analysis, "BATCH");
    assertOnOneNode(analysis, "Tasks", 8);
    assertThat(
            db.rows(
                "SELECT count(*), count(*) FILTER (WHERE i <> n - 1) FROM (SELECT i, row_number() OVER () AS n FROM out) s"))
        .containsExactly("20000000|0");
    assertThat(db.rows("SELECT count(DISTINCT h) FROM out")).containsExactly("20000000");
  }

  @Test
  void scenario14ChunkScanBuildsNoDirectory() {
    db.run("SET preserve_insertion_order = off");
    Analysis analysis =
        db.analyze(
            """
            WITH t AS MATERIALIZED (SELECT i FROM generate_series(1::bigint, 50000000) AS s(i)
              UNION ALL SELECT i FROM generate_series(1::bigint, 50000000) AS s(i))
            SELECT i FROM t\
            """);
    assertThat(analysis.modes()).containsExactly("CHUNK");
    assertThat(analysis.lines().getFirst() + analysis.lines().get(1)).contains("100000000");
    assertThat(analysis.total("Directory Ranges")).isZero();
    assertThat(analysis.total("Peak Bytes")).isLessThan(64 << 20);
  }

  @Test
  void scenario15InsertAndCsv() {
    db.run("CREATE TABLE out (i bigint); INSERT INTO out VALUES (-1)");
    assertModes(db.analyze("INSERT INTO out " + U + "SELECT i FROM t"), "BATCH");
    assertSame(db.longs("SELECT i FROM out"), LongStream.range(-1, ROWS));
    assertCopies(U + "SELECT i FROM t", "out.csv", "BATCH");
  }

  @Test
  void scenario16MiddleBatchesFilteredOut() {

    Analysis analysis =
        assertCreates(
            "WITH t AS MATERIALIZED (SELECT i FROM l WHERE i / 10 < 1 UNION ALL SELECT i FROM r WHERE i / 10 >= 119999) SELECT i FROM t",
            all().filter(i -> i < 10 || i >= ROWS - 10),
            "BATCH");
    assertOnOneNode(analysis, "Directory Ranges", 2);
  }

  @Test
  void scenario17SingleBranchIntoFullRowGroups() throws SQLException {
    db.run("CREATE TABLE twice AS SELECT i FROM generate_series(0::bigint, 2399999) AS s(i)");
    assertCopies(
        "WITH t AS MATERIALIZED (SELECT i / 2 AS i FROM twice WHERE i % 2 = 0) SELECT i FROM t",
        "direct.parquet", "DIRECT");
    List<Long> sizes = new ArrayList<>();
    try (var duck = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement();
        var groups =
            statement.executeQuery(
                "SELECT row_group_num_rows FROM parquet_metadata('%s') ORDER BY row_group_id"
                    .formatted(folder.resolve("direct.parquet")))) {
      while (groups.next()) {
        sizes.add(groups.getLong(1));
      }
    }
    assertThat(sizes).hasSize(10).endsWith(ROWS % 122_880L);
    assertThat(sizes.subList(0, 9)).containsOnly(122_880L);
  }

  @Test
  void scenario18PartitionedCopy() {
    Analysis analysis =
        db.analyze(
            "COPY (%sSELECT i, i %% 3 AS k FROM t) TO '%s' (FORMAT parquet, PARTITION_BY (k))"
                .formatted(U, folder.resolve("parts")));
    // On a cluster the one task that writes reads the gather, and the data nodes read the CTE.
    assertThat(analysis.modes()).containsExactly(isOneNode ? "CHUNK" : "BATCH");
    assertThat(analysis.total("Tasks")).isEqualTo(isOneNode ? 1 : 12);
    for (int k : List.of(0, 1, 2)) {
      assertSame(
          db.longs("SELECT i FROM '%s/parts/k=%d/*.parquet'".formatted(folder, k)),
          all().filter(i -> i % 3 == k));
    }
  }

  @Test
  void scenario19OrderPreservationOff() {
    db.run("SET preserve_insertion_order = off");
    assertSame(Arrays.stream(db.longs(U + "SELECT i FROM t")).sorted().toArray(), all());
    Analysis analysis = db.analyze(U + "SELECT i FROM t");
    // On a cluster the CTE stays on the data nodes, and is pushed into the gather.
    assertThat(analysis.modes()).containsExactly(isOneNode ? "CHUNK" : "DIRECT");
    assertThat(analysis.values("Tasks")).isEqualTo(isOneNode ? List.of("4") : List.of());
  }

  @Test
  void scenario20SequentialProducer() {
    String query =
        "WITH t AS MATERIALIZED (SELECT row_number() OVER () - 1 AS i FROM l) SELECT i FROM t";
    // Data nodes number their rows with many tasks.
    Analysis analysis = assertCreates(query, all().limit(600_000), isOneNode ? "CHUNK" : "DIRECT");
    assertOnOneNode(analysis, "Tasks", 1);
  }

  @Test
  void scenario21TwoAggregates() {
    String query = U + "SELECT (SELECT count(*) FROM t), (SELECT sum(i) FROM t)";
    assertThat(db.rows(query)).containsExactly(ROWS + "|" + all().sum());
    // The planner makes one aggregate of the two, in a CTE of its own that has two readers.
    assertThat(db.analyze(query).modes()).containsExactly("DIRECT", "DIRECT", "DIRECT");

    db.run("SET disabled_rewrites = share_subplans");
    Analysis analysis = db.analyze(query);
    db.run("RESET disabled_rewrites");
    assertThat(analysis.modes()).containsExactly("DIRECT", "DIRECT");
    assertThat(analysis.values("Peak Bytes")).isEmpty();
  }

  @Test
  void scenario22AggregateAndSort() {
    String query = U + "SELECT i, (SELECT max(i) FROM t) AS top FROM t ORDER BY i DESC";
    Analysis analysis =
        assertCreates(query, all().map(i -> ROWS - 1 - i), "DIRECT", "MATERIALIZED");
    assertThat(analysis.values("Peak Bytes")).hasSize(1);
    assertThat(analysis.total("Peak Bytes")).isLessThan(12L * ROWS);
  }

  @Test
  void scenario23SelfJoinBreaksTheCycle() {
    String query = U + "SELECT count(*) FROM t a JOIN t b ON a.i = b.i";
    assertThat(db.longs(query)).containsExactly(ROWS);
    assertModes(db.analyze(query), "DIRECT", "MATERIALIZED");
  }

  @Test
  void scenario24DataModifyingCteRunsToItsEnd() {
    db.run("SET exchange_buffer = '64kB'");
    for (String distribution : List.of("ROUNDROBIN", "REPLICATION", "HASH (i)")) {
      db.run("CREATE OR REPLACE TABLE out (i bigint) DISTRIBUTE BY " + distribution);
      assertThat(
              db.longs(
                  U
                      + ", w AS (INSERT INTO out SELECT i FROM t RETURNING i) SELECT i FROM w LIMIT 1"))
          .containsExactly(0);
      assertSame(db.longs("SELECT i FROM out ORDER BY i"), all());
      db.run("WITH unread AS (INSERT INTO out SELECT i FROM l RETURNING i) SELECT 1");
      assertThat(db.longs("SELECT count(*) FROM out")).containsExactly(ROWS + 600_000);
    }
  }

  @Test
  void batchScansCanBeSwitchedOff() {
    db.run("SET enable_cte_batch_scan = off");
    Analysis analysis = assertCreates(U + "SELECT i FROM t", all(), "CHUNK");
    assertOnOneNode(analysis, "Tasks", 1);
    assertOnOneNode(analysis, "Directory Ranges", 0);
  }

  @Test
  void innerOrderByReachesTheTable() {
    assertCreates(
        "WITH t AS MATERIALIZED (SELECT i FROM l ORDER BY i DESC) SELECT i FROM t WHERE i % 2 = 0 UNION ALL SELECT i FROM t",
        LongStream.concat(
            LongStream.range(0, 300_000).map(i -> 599_998 - 2 * i),
            LongStream.range(0, 600_000).map(i -> 599_999 - i)),
        "DIRECT",
        "MATERIALIZED");
  }
}
