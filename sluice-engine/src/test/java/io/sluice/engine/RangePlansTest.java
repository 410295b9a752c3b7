package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Where sorts and windows run, and how evenly ranges fill the nodes.
class RangePlansTest {
  private static final int NODES = 8;
  private static final int ROWS = 160_000;
  private static final Pattern STREAM = Pattern.compile("Streaming \\(type: ([A-Z ]+)\\)");
  private static final String RANGES = "RANGE REDISTRIBUTE";

  private static TestDatabase cluster;

  @BeforeAll
  static void load() {
    cluster = new TestDatabase(new Database(NODES, (direct, _) -> direct));
    cluster.run(
        """
        CREATE TABLE t DISTRIBUTE BY HASH (a) AS
          SELECT i a, i * 7919 %% 10007 b, i %% 3 c, i %% 1024 d FROM generate_series(1, %d) g(i);
        CREATE TABLE sorted AS SELECT * FROM t ORDER BY a;
        CREATE TABLE lopsided DISTRIBUTE BY HASH (k) AS SELECT *, a %% 50 = 0 k FROM t;
        CREATE TABLE copies DISTRIBUTE BY REPLICATION AS SELECT * FROM t;
        CREATE TABLE small AS SELECT * FROM t WHERE a <= 100
        """
            .formatted(ROWS));
  }

  @AfterAll
  static void close() {
    cluster.close();
  }

  @Test
  void aPartitionIsRedistributedOnlyOffTheKey() {
    assertThat(moves("SELECT rank() OVER (PARTITION BY b, a ORDER BY c) FROM t")).isEmpty();
    assertThat(moves("SELECT rank() OVER (PARTITION BY b ORDER BY c) FROM t"))
        .containsExactly("REDISTRIBUTE");
    assertThat(moves("SELECT DISTINCT ON (a) a, b FROM t ORDER BY a, b")).isEmpty();
    assertThat(plan("SELECT rank() OVER (PARTITION BY 1, b ORDER BY c) FROM t"))
        .containsPattern("Distribute Key: (t\\.)?b\n");
  }

  @Test
  void oneStreamServesWindowsThatShareKeys() {
    assertThat(
            moves("SELECT sum(a) OVER (PARTITION BY b, c), sum(a) OVER (PARTITION BY d, b) FROM t"))
        .containsExactly("REDISTRIBUTE");
    assertThat(
            moves(
                "SELECT sum(a) OVER (PARTITION BY c, d % 50), sum(a) OVER (PARTITION BY b % 5, c,"
                    + " d % 50) FROM t"))
        .containsExactly("REDISTRIBUTE");
  }

  @Test
  void globalWindowsUseRangesOrTotals() {
    assertThat(moves("SELECT row_number() OVER (ORDER BY b) FROM t")).containsExactly(RANGES);
    assertThat(moves("SELECT sum(a) OVER (PARTITION BY 1 ORDER BY b) FROM t"))
        .containsExactly(RANGES);
    assertThat(moves("SELECT a, sum(b) OVER (), max(c) OVER (PARTITION BY 1) FROM t")).isEmpty();
  }

  @Test
  void whatRangesCannotComputeGoesToOneNode() {
    for (String query :
        List.of(
            "SELECT rank() OVER (ORDER BY b) FROM small",
            "SELECT lag(a) OVER (ORDER BY b) FROM t",
            "SELECT ntile(c::int + 1) OVER (ORDER BY b) FROM t",
            "SELECT sum(a) OVER (ORDER BY b ROWS 1 PRECEDING) FROM t",
            "SELECT array_agg(a) OVER (PARTITION BY 1 ORDER BY b) FROM t")) {
      assertThat(moves(query)).as(query).containsExactly("BROADCAST");
      assertThat(plan(query)).contains("Consumer: dn1");
    }
    cluster.run("SET enable_ranged_window = off");
    List<String> moves = moves("SELECT rank() OVER (ORDER BY b) FROM t");
    cluster.run("RESET enable_ranged_window");
    assertThat(moves).containsExactly("BROADCAST");
  }

  @Test
  void noRowOfASortedWriteOrAnInnerTopVisitsTheCoordinator() {
    assertThat(streams("INSERT INTO sorted SELECT * FROM t ORDER BY b")).containsExactly(RANGES);
    assertThat(streams("CREATE TABLE u AS SELECT lag(a) OVER (ORDER BY b) FROM t"))
        .doesNotContain("GATHER");
    assertThat(streams("CREATE TABLE u AS SELECT b, rank() OVER (ORDER BY b, c) FROM t ORDER BY b"))
        .containsExactly(RANGES);
    assertThat(streams("SELECT * FROM t ORDER BY b")).containsExactly("GATHER");
    assertThat(streams("SELECT * FROM t ORDER BY b LIMIT 5")).containsExactly("GATHER");
    assertThat(streams("SELECT * FROM t JOIN (SELECT b FROM t ORDER BY d LIMIT 5) s ON a = s.b"))
        .containsOnlyOnce("GATHER");
  }

  @Test
  void rankFiltersMoveOnlyFirstRows() {
    String query = "SELECT * FROM (SELECT a, %s n FROM t) s WHERE n <= 10";
    assertThat(received(query.formatted("row_number() OVER (ORDER BY c, b)"), "BROADCAST").getSum())
        .isEqualTo(10 * NODES);
    assertThat(received(query.formatted("rank() OVER (ORDER BY -a)"), "BROADCAST").getSum())
        .isEqualTo(10 * NODES);
    assertThat(
            received(query.formatted("rank() OVER (PARTITION BY c ORDER BY a)"), "REDISTRIBUTE")
                .getSum())
        .isEqualTo(3 * 10 * NODES);
  }

  @Test
  void rangesAreEvenWhereverTheRowsWere() {
    for (String table : List.of("t", "sorted", "lopsided")) {
      for (String order :
          List.of("a", "b DESC", "c", "d, a", "nullif(c = 0, false)", "'customer ' || b")) {
        String query =
            "SELECT max(n) FROM (SELECT rank() OVER (ORDER BY %s) n FROM %s) s"
                .formatted(order, table);
        LongSummaryStatistics rows = received(query, RANGES);
        assertThat(rows.getSum()).isEqualTo(ROWS);
        assertThat(rows.getMax()).as("%s by %s", table, order).isLessThan(ROWS / NODES * 6L / 5);
      }
    }
  }

  @Test
  void replicasSplitTheirPartitions() {
    assertThat(
            streams("CREATE TABLE u AS SELECT rank() OVER (PARTITION BY b ORDER BY a) FROM copies"))
        .isEmpty();
  }

  private static String plan(String query) {
    return String.join("\n", cluster.rows("EXPLAIN " + query));
  }

  private static List<String> streams(String query) {
    return STREAM.matcher(plan(query)).results().map(match -> match.group(1)).toList();
  }

  /// The streams between data nodes.
  private static List<String> moves(String query) {
    return streams(query).stream().filter(type -> !type.equals("GATHER")).toList();
  }

  /// The rows that each node gets from the first stream of a type.
  private static LongSummaryStatistics received(String query, String type) {
    String json = String.join("\n", cluster.rows("EXPLAIN (ANALYZE, FORMAT JSON) " + query));
    Matcher counts =
        Pattern.compile("(?s)\\(type: " + type + "\\).*?\"Rows Per Node\": *\\[(.*?)]")
            .matcher(json);
    assertThat(counts.find()).as(json).isTrue();
    return Arrays.stream(counts.group(1).split(","))
        .mapToLong(count -> Long.parseLong(count.strip()))
        .summaryStatistics();
  }
}
