package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistributionTest {
  private static final String PER_NODE =
      "SELECT 'dn' || xc_node_id, count(*) FROM t GROUP BY xc_node_id ORDER BY 1";

  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.THREE_NODES_ENCODED);

  @BeforeEach
  void createTable() {
    db.run(
        """
        CREATE TABLE t (id int, "Group" text, nothing int) DISTRIBUTE BY HASH (id);
        INSERT INTO t SELECT i, 'g' || nullif(i % 7, 0), NULL FROM generate_series(1, 9000) i;
        DELETE FROM t WHERE id % 9 = 0
        """);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void skewnessCountsTheRowsThatScansFindOnEachNode() {
    assertThat(db.rows("SELECT dnname, num FROM table_skewness('public.T') ORDER BY 1"))
        .hasSize(3)
        .isEqualTo(db.rows(PER_NODE));
    assertThat(db.rows("SELECT sum(num), round(sum(ratio)) FROM table_skewness('t')"))
        .containsExactly("8000|100");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "\"Group\"", "nothing", "\"Group\", id"})
  void skewnessOfColumnsForetellsTheirDistribution(String keys) {
    List<String> foretold =
        db.rows(
            "SELECT 'dn' || seqnum + 1, num FROM table_skewness('t', '%s') WHERE num > 0 ORDER BY 1"
                .formatted(keys));

    db.run("ALTER TABLE t DISTRIBUTE BY HASH (" + keys + ")");

    assertThat(db.rows(PER_NODE)).isEqualTo(foretold);
  }

  @Test
  void aTableOnOneNodeHasTheLargestRatios() {
    db.run("ALTER TABLE t SET DISTRIBUTED BY (nothing)");
    db.run("CREATE TABLE empty (i int); CREATE TABLE copied DISTRIBUTE BY REPLICATION AS TABLE t");

    assertThat(db.rows("SELECT num, ratio FROM table_skewness('t')"))
        .containsExactly("8000|100.000", "0|0.000", "0|0.000");
    assertThat(
            db.rows(
                """
                SELECT tablename, maxratio, minratio, skewratio, skewsize = totalsize,
                  abs(skewstddev - (SELECT stddev(dnsize) FROM table_distribution() d
                                    WHERE d.tablename = s.tablename)) <= 0.5
                FROM pgxc_get_table_skewness s ORDER BY 1
                """))
        .containsExactly("empty|null|null|null|t|t", "t|3.000|0.000|3.000|t|t");
    assertThat(db.rows("SELECT nodename, dnsize > 0 FROM table_distribution('public', 'copied')"))
        .containsExactly("dn1|t", "dn2|t", "dn3|t");
  }

  @Test
  void namesInTextStayNames() {
    db.run("CREATE VIEW v AS TABLE t");
    assertThat(
            Stream.of(
                    "table_skewness('t; DROP TABLE t')",
                    "table_skewness('t', 'id + 1')",
                    "table_skewness('t', 'group')",
                    "table_skewness('absent')",
                    "table_distribution('public', 'T')",
                    "table_skewness('v')",
                    "table_skewness(NULL)",
                    "table_skewness()",
                    "t, table_skewness(\"Group\")")
                .map(source -> db.failure("SELECT * FROM " + source).state().code()))
        .containsExactly(
            "22023", "22023", "42703", "42P01", "42P01", "42809", "22004", "42883", "0A000");
  }

  @Test
  void theNodeColumnIsHiddenAndBelongsToTablesAlone() {
    db.run("CREATE VIEW v AS SELECT xc_node_id AS node, * FROM t");

    assertThat(db.rows("SELECT * FROM t WHERE id = 1 AND xc_node_id > 0"))
        .containsExactly("1|g1|null");
    assertThat(db.rows("SELECT 'dn' || node, count(*) FROM v GROUP BY node ORDER BY 1"))
        .isEqualTo(db.rows(PER_NODE));
    assertThat(
            db.rows("SELECT count(*) FROM t JOIN t u USING (id) WHERE t.xc_node_id = u.xc_node_id"))
        .containsExactly("8000");
    assertThat(db.failure("SELECT xc_node_id FROM (TABLE t) s").state())
        .isEqualTo(SqlState.UNDEFINED_COLUMN);
    assertThat(db.failure("SELECT xc_node_id FROM v").state()).isEqualTo(SqlState.UNDEFINED_COLUMN);
    assertThat(db.failure("SELECT xc_node_id FROM t, t u").state())
        .isEqualTo(SqlState.AMBIGUOUS_COLUMN);
  }

  @Test
  void changesCanPickRowsByTheirNode() {
    List<String> before = db.rows(PER_NODE);

    db.run("UPDATE t SET nothing = xc_node_id; DELETE FROM t WHERE xc_node_id = 1");
    db.run("MERGE INTO t USING t u ON t.id = u.id WHEN MATCHED AND t.xc_node_id = 2 THEN DELETE");

    assertThat(db.rows("SELECT 'dn' || nothing, count(*) FROM t GROUP BY nothing"))
        .containsExactly(before.getLast());
  }

  @Test
  void replicasAgreeOnTheirNode() {
    db.run("CREATE TEMP TABLE r AS SELECT id FROM t DISTRIBUTED REPLICATED");

    assertThat(db.rows("SELECT r.xc_node_id, count(*) FROM t JOIN r USING (id) GROUP BY 1"))
        .containsExactly("1|8000");
    assertThat(db.rows("SELECT num FROM table_skewness('r')"))
        .containsExactly("8000", "8000", "8000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DISTRIBUTE BY ROUNDROBIN",
        "DISTRIBUTE BY REPLICATION",
        "SET DISTRIBUTED RANDOMLY",
        "SET DISTRIBUTED REPLICATED"
      })
  void redistributingKeepsOrderViewsAndConstraints(String clause) {
    db.run("ALTER TABLE t ALTER id SET NOT NULL; CREATE VIEW v AS SELECT id FROM t");
    long[] before = db.longs("TABLE v");

    db.run("SET preserve_insertion_order = off; ALTER TABLE t " + clause + "; RESET ALL");

    assertThat(db.longs("TABLE v")).isEqualTo(before);
    assertThat(db.failure("INSERT INTO t VALUES (NULL)").state())
        .isEqualTo(SqlState.NOT_NULL_VIOLATION);
  }

  @Test
  void redistributingIsPartOfItsTransaction() {
    List<String> before = db.rows(PER_NODE);

    db.run("BEGIN; ALTER TABLE t DISTRIBUTE BY HASH (nothing)");
    assertThat(db.rows(PER_NODE)).hasSize(1);
    db.run("ROLLBACK");

    assertThat(db.rows(PER_NODE)).isEqualTo(before);
    assertThat(db.failure("ALTER TABLE t DISTRIBUTE BY HASH (absent)").state())
        .isEqualTo(SqlState.UNDEFINED_COLUMN);
  }

  @Test
  void aSingleNodeHoldsEverything() {
    try (TestDatabase single = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      single.run(
          "CREATE TABLE t AS SELECT generate_series(1, 5) i; ALTER TABLE t DISTRIBUTE BY HASH (i)");

      assertThat(single.rows(PER_NODE)).containsExactly("dn1|5");
      assertThat(single.rows("SELECT * FROM table_skewness('t')")).containsExactly("dn1|5|100.000");
      assertThat(single.rows("SELECT * FROM table_skewness('t', 'i')"))
          .containsExactly("0|5|100.000");
      assertThat(single.rows("SELECT maxratio FROM pgxc_get_table_skewness"))
          .containsExactly("1.000");
    }
  }
}
