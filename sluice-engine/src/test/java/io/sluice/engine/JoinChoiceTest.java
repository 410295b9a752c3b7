package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What sizes, settings and hints make of a join's order, method and streams.
class JoinChoiceTest {
  private static final Map<String, Integer> SIZES =
      Map.of("t1", 50_000, "t2", 49_000, "t3", 48_000, "medium", 1000, "small", 20, "tiny", 10);

  private static TestDatabase cluster;
  private static TestDatabase single;
  private static Duck duck;

  @BeforeAll
  static void load() throws SQLException {
    cluster = new TestDatabase(Topology.FIVE_NODES_ENCODED);
    single = new TestDatabase(Topology.ONE_NODE);
    duck = new Duck();
    for (var table : SIZES.entrySet()) {
      String create =
          "CREATE TABLE %s {} AS SELECT i::int AS a, (i * 7 %% 50021)::int AS b, i::numeric(12, 2) AS n FROM generate_series(1, %d) AS g (i)"
              .formatted(table.getKey(), table.getValue());
      cluster.run(create.replace("{}", "DISTRIBUTE BY HASH (a)"));
      single.run(create.replace("{}", ""));
      duck.run(create.replace("{}", ""));
    }
  }

  @BeforeEach
  void resetSettings() {
    cluster.run("RESET ALL; SET threads = 2; SET enable_fast_query_shipping = off");
    single.run("RESET join_collapse_limit");
  }

  @AfterAll
  static void close() throws SQLException {
    duck.close();
    single.close();
    cluster.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t1 JOIN t2 ON t1.a = t2.a                              | Hash Join(t1, t2)
          t1 JOIN t2 ON t1.a = t2.b                              | Hash Join(t1, r(t2))
          t1 JOIN t2 ON t1.b = t2.b                              | Hash Join(r(t1), r(t2))
          t1 JOIN small ON t1.b = small.b                        | Hash Join(t1, b(small))
          t1 LEFT JOIN medium ON t1.b = medium.b                 | Hash Left Join(t1, b(medium))
          t1 JOIN t2 ON t1.a = t2.n                              | Hash Join(t1, r(t2))
          t1 JOIN t2 ON t1.a::bigint = t2.a::numeric             | Hash Join(t1, t2)
          t1 JOIN t2 ON t1.a::float8 = t2.a::float8              | Hash Join(r(t1), r(t2))
          t1 JOIN t2 ON t1.b = t2.b AND t1.a = t2.a              | Hash Join(t1, t2)
          """)
  void sizesAndKeysChooseTheStreams(String from, String shape) throws SQLException {
    check(cluster, "", from, shape);
  }

  @Test
  void joinsThatNeedNoStreamComeTogether() throws SQLException {
    String sql = query("", "t1 JOIN t2 ON t1.b = t2.b JOIN t3 ON t3.a = t2.a");
    assertThat(JoinShape.of(cluster, sql)).containsPattern("Hash Join\\(t[23], t[23]\\)");
    checkAnswer(cluster, sql);
  }

  @Test
  void partOfTheKeysServesTheGroupingToo() throws SQLException {
    String sql =
        "SELECT t1.b, count(*) FROM t1 JOIN t2 ON t1.b = t2.b AND t1.n = t2.n GROUP BY t1.b";
    assertThat(cluster.rows("EXPLAIN " + sql).stream().map(String::strip))
        .filteredOn(line -> line.startsWith("Distribute Key"))
        .containsExactlyInAnyOrder("Distribute Key: t1.b", "Distribute Key: t2.b");
    checkAnswer(cluster, sql);
  }

  @Test
  void correlatedNotInIsSplitOnItsCorrelation() throws SQLException {
    String from =
        "t1 WHERE nullif(t1.b, 7) NOT IN (SELECT nullif(t2.b, 14) + t2.a % 2 FROM t2 WHERE t2.a = t1.a)";
    check(cluster, "", from, "Hash Null-Aware Anti Join(t1, t2)");
  }

  @Test
  void settingsAvoidBroadcastsThatHaveAnAlternative() throws SQLException {
    for (String setting : List.of("enable_broadcast = off", "broadcast_limit = '1kB'")) {
      resetSettings();
      cluster.run("SET " + setting);
      String from = "t1 LEFT JOIN medium ON t1.b = medium.b";
      check(cluster, "", from, "Hash Left Join(r(t1), r(medium))");
      check(cluster, "broadcast(medium)", from, "Hash Left Join(t1, b(medium))");
      assertThat(JoinShape.of(cluster, query("", "t1 JOIN small ON t1.b < small.b")))
          .contains("b(small)");
    }
  }

  @Test
  void bigTableIsNotGatheredToMeetFewRows(@TempDir Path directory) throws Exception {
    Path file = Files.writeString(directory.resolve("keys.csv"), "k\n21\n5000000\n7\n14\n7\n");
    for (String few : List.of("'" + file + "' f", "(VALUES (21), (5000000), (7), (14)) f (k)")) {
      for (String kind : List.of("", "LEFT", "RIGHT", "FULL")) {
        String sql = query("", "%s %s JOIN t1 ON t1.b = f.k".formatted(few, kind));
        assertThat(JoinShape.of(cluster, sql)).as(sql).doesNotContain("g(", "one(");
        checkAnswer(cluster, sql);
      }
      String ordered = "SELECT k, k IN (SELECT b FROM t1) FROM " + few;
      assertThat(JoinShape.of(cluster, ordered)).doesNotContain("g(t1)", "one(t1)", "b(t1)");
      assertThat(cluster.rows(ordered)).startsWith("21|t", "5000000|f", "7|t", "14|t");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          leading((tiny small t1))                     | Hash Join(Hash Join(tiny, small), t1)
          leading((t1 (small tiny)))                   | Hash Join(t1, Hash Join(small, tiny))
          leading((t1 tiny small))                     | Hash Join(Nested Loop(t1, tiny), small)
          leading(t1 small)                            | Hash Join(Hash Join(t1, small), tiny)
          leading((small tiny)) nestloop(small tiny)   | Hash Join(t1, Nested Loop(small, tiny))
          leading((t1 small)) no hashjoin(t1 small)    | Hash Join(Nested Loop(t1, small), tiny)
          hashjoin(t1 small)                           | Hash Join(Hash Join(t1, small), tiny)
          leading((t1 small)) no nestloop(t1 small)    | Hash Join(Hash Join(t1, small), tiny)
          """)
  void hintsFixOrderAndMethod(String hints, String shape) throws SQLException {
    String from = "t1 JOIN small ON t1.a = small.b JOIN tiny ON small.a = tiny.a";
    String sql = "SELECT /*+ %s */ t1.b, tiny.b FROM %s".formatted(hints, from);
    assertThat(JoinShape.of(single, sql)).isEqualTo(shape);
    assertThat(JoinShape.of(cluster, sql).replaceAll("\\b[rb]\\(|[()]", ""))
        .isEqualTo(shape.replaceAll("[()]", ""));
    for (TestDatabase db : List.of(single, cluster)) {
      assertThat(warnings(db, sql)).isEmpty();
      checkAnswer(db, sql);
    }
  }

  @Test
  void streamHintOnSeveralTablesJoinsThemFirst() throws SQLException {
    String sql =
        query("broadcast(t2 t3)", "t1 JOIN t2 ON t1.a = t2.a JOIN t3 ON t3.a = t2.b AND t3.b < 99");
    assertThat(JoinShape.of(cluster, sql)).containsPattern("b\\(Hash Join\\([^1]*\\)\\)");
    assertThat(warnings(cluster, sql)).isEmpty();
    checkAnswer(cluster, sql);
  }

  @Test
  void forbiddenStreamsAreAvoided() throws SQLException {
    String sides = "leading((t1 small)) ";
    String from = "t1 JOIN small ON t1.b = small.b";
    check(
        cluster,
        sides + "no broadcast(small) no broadcast(t1)",
        from,
        "Hash Join(r(t1), r(small))");
    check(
        cluster,
        "leading((t1 t2)) no redistribute(t2) no broadcast(t1)",
        "t1 JOIN t2 ON t1.a = t2.b",
        "Hash Join(t1, b(t2))");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          broadcast(t1)        | t1 LEFT JOIN small ON t1.b = small.b
          broadcast(small)     | t1 FULL JOIN small ON t1.b = small.b
          redistribute(small)  | t1 JOIN small ON t1.b < small.b
          redistribute(t1)     | t1 JOIN t2 ON t1.a = t2.a
          hashjoin(tiny small) | tiny JOIN small ON tiny.b < small.b
          hashjoin(t1 tiny)    | t1 JOIN small ON t1.a = small.b JOIN tiny ON small.a = tiny.a
          leading(small tiny)  | t1 LEFT JOIN small ON t1.a = small.b LEFT JOIN tiny ON t1.a = tiny.a
          nestloop(t1 small)   | t1 WHERE t1.a NOT IN (SELECT b FROM small)
          leading((small t1))  | t1 WHERE t1.a NOT IN (SELECT b FROM small)
          """)
  void illegalHintChangesNothingAndIsReported(String hint, String from) {
    String select = "SELECT /*+ %s */ * FROM " + from;
    assertThat(JoinShape.of(cluster, select.formatted(hint)))
        .isEqualTo(JoinShape.of(cluster, select.formatted("")));
    assertThat(warnings(cluster, "EXPLAIN " + select.formatted(hint)))
        .singleElement()
        .asString()
        .contains(hint);
  }

  @Test
  void collapseLimitKeepsExplicitJoinsInTheirOrder() throws SQLException {
    String written = "t1 JOIN t2 ON t1.b = t2.b JOIN tiny ON tiny.a = t2.a";
    String first = "Hash Join\\(([rb]\\()?t[12]\\)?, ([rb]\\()?t[12]\\)";
    for (TestDatabase db : List.of(single, cluster)) {
      assertThat(JoinShape.of(db, query("", written))).doesNotContainPattern(first);
      db.run("SET join_collapse_limit = 3");
      assertThat(JoinShape.of(db, query("", written))).doesNotContainPattern(first);
      for (int limit : new int[] {2, 1}) {
        db.run("SET join_collapse_limit = " + limit);
        assertThat(JoinShape.of(db, query("", written))).containsPattern(first);
      }
      checkAnswer(db, query("", written));
      assertThat(JoinShape.of(db, query("", "t1, t2, tiny WHERE t1.b = t2.b AND tiny.a = t2.a")))
          .doesNotContainPattern(first);
    }
  }

  private static String query(String hints, String from) {
    return "SELECT /*+ %s */ count(*), sum(t1.a) FROM %s".formatted(hints, from);
  }

  private static void check(TestDatabase db, String hints, String from, String shape)
      throws SQLException {
    String sql = query(hints, from);
    assertThat(JoinShape.of(db, sql)).as(sql).isEqualTo(shape);
    assertThat(warnings(db, "EXPLAIN " + sql)).as(sql).isEmpty();
    checkAnswer(db, sql);
  }

  private static void checkAnswer(TestDatabase db, String sql) throws SQLException {
    assertThat(Duck.comparable(db.cells(sql)))
        .as(sql)
        .containsExactlyInAnyOrderElementsOf(Duck.comparable(duck.cells(sql)));
  }

  private static List<String> warnings(TestDatabase db, String sql) {
    try (Result result = db.session.execute(sql)) {
      return result.warnings().stream().map(Object::toString).toList();
    }
  }
}
