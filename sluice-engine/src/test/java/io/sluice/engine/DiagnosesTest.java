package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each diagnosis is provoked, and its remedy is run to see it go.
class DiagnosesTest {
  private static final String REMEDY = ". Remedy: ";

  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.FIVE_NODES_ENCODED);

  /// `a` and `b` are unique, `c` has 100 values, and `hot` is 0 in six rows of ten.
  @BeforeEach
  void createTables() {
    db.run("SET stream_min_rows = 2000");
    for (String name : List.of("t1", "t2")) {
      create(name, "HASH (a)", 20_000);
    }
    create("small", "HASH (a)", 100);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t1",
        "SELECT * FROM t1 WHERE a = 5",
        "SELECT * FROM t1 JOIN t2 USING (a)",
        "SELECT c, count(*) FROM t1 GROUP BY c ORDER BY 2 LIMIT 3",
        "SELECT hot, count(*) FROM t1 GROUP BY hot",
        "SELECT count(*) FROM t1 JOIN small ON t1.c = small.a",
        "SELECT count(*) FROM t1 JOIN t2 USING (a) JOIN small ON t2.b = small.b",
        "SELECT count(*) FROM t1 JOIN small ON t1.b = small.b WHERE t1.c < 90",
        "SELECT * FROM t1 JOIN t2 USING (a) WHERE t1.b > 10 LIMIT 1",
        "SELECT * FROM t1 WHERE b > (SELECT avg(b) FROM t2)",
        "SELECT count(*) FROM t1, (VALUES (1), (2)) v (k)",
        "SELECT c, a % 3, count(*) FROM t1 GROUP BY ROLLUP (1, 2)",
        "SELECT row_number() OVER (ORDER BY b) FROM t1",
        "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 2500) TABLE r",
        "CREATE TABLE copied DISTRIBUTE BY HASH (b) AS TABLE t1",
        "DELETE FROM t1 WHERE c < 50"
      })
  void healthyPlanHasNone(String sql) {
    assertThat(findings(sql)).isEmpty();
  }

  @Test
  void unevenTableIsReportedOnceAndEvenedOut() {
    create("\"order\"", "HASH (hot)", 20_000);
    String query = "SELECT c, count(*) FROM \"order\" WHERE b > 0 GROUP BY c";
    String finding = only(query);
    assertThat(finding)
        .matches(
            "DataSkew: Seq Scan on \"order\": dn. holds 1\\d{4} of 20000 rows, 3\\.\\d times .*")
        .endsWith("ALTER TABLE \"order\" DISTRIBUTE BY HASH (a);");
    assertCuredByStatement(query, finding);
  }

  @Test
  void unevenTableTakesTheKeyThatAlsoRemovesItsStream() {
    create("uneven", "HASH (hot)", 20_000);
    String query = "SELECT * FROM uneven JOIN t1 ON uneven.b = t1.a";
    String finding = only(query);
    assertThat(finding).startsWith("DataSkew").endsWith("uneven DISTRIBUTE BY HASH (b);");
    assertCuredByStatement(query, finding);
  }

  @Test
  void unevenTableIsDiagnosedAfterItsRowsAreGone() {
    create("uneven", "HASH (hot)", 20_000);
    assertThat(only("DELETE FROM uneven WHERE b > 0")).startsWith("DataSkew: Seq Scan on uneven");
  }

  @Test
  void roundRobinMayBeAheadByASegment() {
    create("dealt", "ROUNDROBIN", 20_000);
    assertThat(findings("SELECT * FROM dealt")).isEmpty();
  }

  @Test
  void smallInputsAreNotJudgedByRows() {
    create("uneven", "HASH (hot)", 20_000);
    db.run("RESET stream_min_rows");
    assertThat(findings("SELECT * FROM uneven JOIN t1 ON uneven.b = t1.b WHERE t1.c * 0 = 0"))
        .isEmpty();
  }

  @Test
  void unevenTargetOfAnInsert() {
    db.run("CREATE TABLE target (hot bigint, b bigint) DISTRIBUTE BY HASH (hot)");
    String insert = "INSERT INTO target SELECT hot, b FROM t1";
    String finding = only(insert);
    assertThat(finding).startsWith("DataSkew: Streaming (type: REDISTRIBUTE) of t1");
    db.run(remedy(finding));
    assertThat(findings(insert)).isEmpty();
  }

  @Test
  void hotJoinKeyThatIsNotSplit() {
    db.run("SET skew_option = off; SET enable_broadcast = off");
    String query = "SELECT * FROM t1 LEFT JOIN t2 ON t1.hot = t2.a";
    String finding = only(query);
    assertThat(finding).startsWith("DataSkew: Streaming (type: REDISTRIBUTE) of t1: dn");
    assertCuredByStatement(query, finding);
  }

  @Test
  void hotGroupThatMovesWhole() {
    db.run("SET best_agg_plan = 2");
    String query = "SELECT hot, sum(b) FROM t1 GROUP BY hot";
    assertCuredByStatement(query, only(query));
  }

  @Test
  void largeStreamStraightOffATable() {
    String query = "SELECT * FROM t1 JOIN t2 ON t1.a = t2.b";
    String finding = only(query);
    assertThat(finding)
        .isEqualTo(
            "Large Table in Redistribute: Streaming (type: REDISTRIBUTE) of t2: 20000 rows are sent"
                + " straight off the table. Remedy: ALTER TABLE t2 DISTRIBUTE BY HASH (b);");
    assertCuredByStatement(query, finding);
    assertThat(db.rows("EXPLAIN " + query)).startsWith("Plan: FQS");
  }

  @Test
  void tableThatIsAlsoReadOnItsKeyKeepsIt() {
    assertThat(findings("SELECT * FROM t1 x JOIN t1 y ON x.a = y.b")).isEmpty();
  }

  @Test
  void largeBroadcastThatCouldBeRedistributed() {
    String finding = only("SELECT /*+ broadcast(y) */ * FROM t1 x JOIN t1 y ON x.a = y.b");
    assertThat(finding)
        .startsWith(
            "Large Table in Broadcast: Streaming (type: BROADCAST) of y: each of 5 nodes receives 20000 rows");
    assertCuredByHint("* FROM t1 x JOIN t1 y ON x.a = y.b", finding);
  }

  @Test
  void largeBroadcastOfATableThatCouldBeReplicated() {
    create("middling", "HASH (a)", 2500);
    String query = "SELECT t1.*, m.c FROM t1 LEFT JOIN middling m ON t1.b = m.b";
    String finding = only(query);
    assertThat(finding).startsWith("Large Table in Broadcast").endsWith("BY REPLICATION;");
    assertCuredByStatement(query, finding);
  }

  @Test
  void windowOnOneNode() {
    db.run("SET enable_ranged_window = off");
    String query = "SELECT sum(n) FROM (SELECT rank() OVER (ORDER BY b) n FROM t1) s";
    assertCuredByStatement(query, only(query));
  }

  @Test
  void largeBuildSide() {
    String rest = "* FROM small JOIN t1 USING (a)";
    String finding = only("SELECT /*+ leading((small t1)) */ " + rest);
    assertThat(finding)
        .isEqualTo(
            "Large Table is INNER in HashJoin: Hash Join of small, t1: it builds on 20000 rows and"
                + " probes with 100. Remedy: /*+ leading((t1 small)) */");
    assertCuredByHint(rest, finding);
  }

  @Test
  void equijoinAsNestedLoop() {
    String rest = "* FROM t1 JOIN small USING (a)";
    String finding = only("SELECT /*+ nestloop(t1 small) */ " + rest);
    assertThat(finding).startsWith("Large Table with Equal-Condition use Nestloop: Nested Loop of");
    assertCuredByHint(rest, finding);
  }

  @Test
  void wrongEstimateIsReportedWhereItStarts() {
    String rest = "count(*) FROM t1 JOIN t2 USING (a) WHERE t1.b + t1.a = 20001";
    String finding = only("SELECT " + rest);
    assertThat(finding)
        .startsWith("Inaccurate Estimation-Rows: Seq Scan on t1: ")
        .endsWith("and 20000 came. Remedy: /*+ rows(t1 #20000) */");
    assertCuredByHint(rest, finding);
  }

  @Test
  void estimateThatIsTooHigh() {
    String rest = "* FROM t1 WHERE b * b < 100";
    assertCuredByHint(rest, only("SELECT " + rest));
  }

  @Test
  void castOnKey() {
    db.run("CREATE TABLE floats DISTRIBUTE BY HASH (f) AS SELECT b::float8 f FROM small");
    String finding = only("SELECT * FROM t1 JOIN floats ON t1.a = floats.f");
    assertThat(finding)
        .startsWith(
            "Implicit Cast on Key: Hash Join of t1, floats: t1.a is cast from bigint to double precision");
    assertThat(
            findings(
                "SELECT * FROM t1 JOIN floats ON "
                    + remedy(finding).replaceFirst(".* join on ", "")))
        .isEmpty();
    db.run("CREATE TABLE exact DISTRIBUTE BY HASH (n) AS SELECT b::numeric(9, 2) n FROM small");
    assertThat(findings("SELECT * FROM t1 JOIN exact ON t1.b = exact.n")).isEmpty();
  }

  @Test
  void cartesianProduct() {
    String query = "SELECT max(t1.a + small.a) FROM t1, small";
    String finding = only(query);
    assertThat(finding)
        .startsWith("Cartesian Product: Nested Loop of t1, small: each of 20000 rows");
    assertThat(findings(query + " WHERE " + remedy(finding).replaceFirst(".* such as ", "")))
        .isEmpty();
  }

  @Test
  void constantPartitionKey() {
    String query = "SELECT * FROM (SELECT rank() OVER (%s ORDER BY b) n FROM t1) s WHERE n < 5";
    assertThat(only(query.formatted("PARTITION BY 1")))
        .startsWith("Constant Partition Key: Window of t1");
    assertThat(findings(query.formatted(""))).isEmpty();
  }

  @Test
  void unusedHint() {
    assertThat(only("SELECT /*+ broadcast(t1) */ * FROM t1"))
        .startsWith("Unused Hint: broadcast(t1): ");
  }

  @Test
  void streamsSwitchedOff() {
    db.run("SET enable_stream_operator = off");
    String query = "SELECT * FROM t1 JOIN small ON t1.c = small.b";
    String finding = only(query);
    assertThat(finding).startsWith("SQL is not plan-shipping: Remote Query: ");
    assertCuredByStatement(query, finding);
  }

  @Test
  void functionThatIsNotShippable() {
    String function = "CREATE OR REPLACE FUNCTION score(x bigint) RETURNS bigint %s RETURN x + 1";
    db.run(function.formatted("NOT SHIPPABLE"));
    String query = "SELECT sum(score(b)) FROM t1";
    assertThat(only(query)).endsWith("declare score(bigint) SHIPPABLE, if every node can run it");
    db.run(function.formatted("SHIPPABLE"));
    assertThat(findings(query)).isEmpty();
  }

  @Test
  void fileWithoutStatistics(@TempDir Path folder) {
    String file = "'" + folder.resolve("rows.parquet") + "'";
    db.run("COPY t2 TO " + file);
    assertThat(findings("SELECT c, count(*) FROM " + file + " WHERE b * b < 9 GROUP BY c"))
        .isEmpty();
    String query = "SELECT * FROM %s f JOIN generate_series(1, 9) g (a) USING (a)";
    String finding = only(query.formatted(file));
    assertThat(finding).startsWith("Statistic Not Collect: Parquet Scan on");
    db.run(remedy(finding));
    assertThat(findings(query.formatted("f"))).isEmpty();
  }

  @Test
  void fileThatKeepsAJoinOnTheCoordinator(@TempDir Path folder) {
    String file = "'" + folder.resolve("rows.csv") + "'";
    db.run("COPY t2 TO " + file + " (HEADER)");
    String query = "SELECT count(*) FROM %s f JOIN small USING (a)";
    String finding = only(query.formatted(file));
    assertThat(finding).startsWith("SQL is not plan-shipping: Remote Query: file ");
    db.run(remedy(finding));
    assertThat(findings(query.formatted("f"))).isEmpty();
  }

  @Test
  void spillUnderALowWorkMem() {
    db.run("SET work_mem = '64kB'");
    String query = "SELECT count(*) FROM (SELECT DISTINCT a, repeat('x', 500) || b FROM t1) d";
    String finding = only(query);
    assertThat(finding)
        .matches("Large Spill: Hash Aggregate of t1: it wrote .* MB to temporary files.*");
    assertCuredByStatement(query, finding);
  }

  @Test
  void spillUnderALowMemoryLimit() {
    db.run("SET memory_limit = '96MB'");
    String query =
        "SELECT count(DISTINCT repeat('x', 100) || i) FROM generate_series(1, 600000) g (i)";
    assertThat(findings(query))
        .singleElement()
        .asString()
        .startsWith("Large Spill: Hash Aggregate")
        .contains("Remedy: raise memory_limit, or group fewer rows");
    db.run("RESET memory_limit");
    assertThat(findings(query)).isEmpty();
  }

  @Test
  void jsonListsThem() {
    String json =
        db.rows("EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM t1 JOIN t2 ON t1.a = t2.b")
            .getFirst();
    assertThat(
            db.rows(
                "SELECT d ->> 'Diagnosis', d ->> 'Remedy' FROM (SELECT $$%s$$::jsonb -> 0 -> 'Diagnoses' -> 0 AS d) s"
                    .formatted(json)))
        .containsExactly("Large Table in Redistribute|ALTER TABLE t2 DISTRIBUTE BY HASH (b);");
  }

  private void create(String name, String distribution, int rows) {
    db.run(
        """
        CREATE TABLE %1$s DISTRIBUTE BY %2$s AS
        SELECT i AS a, %3$d + 1 - i AS b, i %% 100 AS c, CASE WHEN i %% 10 < 6 THEN 0 ELSE i END AS hot
        FROM (SELECT i::bigint FROM generate_series(1, %3$d) g (i)) s
        """
            .formatted(name, distribution, rows));
  }

  private void assertCuredByStatement(String query, String finding) {
    db.run(remedy(finding));
    assertThat(findings(query)).as("after %s", finding).isEmpty();
  }

  private void assertCuredByHint(String afterSelect, String finding) {
    assertThat(remedy(finding)).startsWith("/*+");
    assertThat(findings("SELECT " + remedy(finding) + " " + afterSelect))
        .as("after %s", finding)
        .isEmpty();
  }

  private static String remedy(String finding) {
    return finding.substring(finding.indexOf(REMEDY) + REMEDY.length());
  }

  private String only(String sql) {
    List<String> lines = db.analyze(sql).lines();
    assertThat(findings(lines)).as("%s", String.join("\n", lines)).hasSize(1);
    return lines.getLast();
  }

  private List<String> findings(String sql) {
    return findings(db.analyze(sql).lines());
  }

  private static List<String> findings(List<String> lines) {
    return lines.stream().filter(line -> line.contains(REMEDY)).toList();
  }
}
