package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What the names in hints mean once subqueries, views and CTEs have been rewritten.
class HintNamesTest {
  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.THREE_NODES);

  @BeforeEach
  void createTables() {
    db.run(
        """
        CREATE TABLE a DISTRIBUTE BY HASH (k) AS SELECT i AS k, i % 50 AS v FROM generate_series(1, 1000) i;
        CREATE TABLE b DISTRIBUTE BY HASH (k) AS SELECT i AS k, i % 20 AS v FROM generate_series(1, 200) i;
        CREATE TABLE c DISTRIBUTE BY HASH (k) AS SELECT i AS k, i % 5 AS v FROM generate_series(1, 10) i;
        CREATE VIEW pairs AS SELECT a.k, b.v FROM a JOIN b ON a.v = b.k;
        SET enable_fast_query_shipping = off
        """);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Seq Scan on a | SELECT /*+ rows(a #777) */ * FROM a
          Seq Scan on a | SELECT /*+ rows(a #777) */ * FROM a WHERE v > 3
          Seq Scan on a | SELECT /*+ rows(a -223) */ * FROM a
          Seq Scan on b | SELECT /*+ rows(b +577) */ count(*) FROM a, b
          Seq Scan on c | SELECT /*+ rows(x *77.7) */ 1 FROM c x JOIN c USING (v)
          Join          | SELECT /*+ rows(b a #777) */ * FROM a JOIN b USING (v)
          Join          | SELECT /*+ rows(a b #777) */ * FROM a WHERE v IN (SELECT k FROM b)
          Join          | SELECT * FROM a WHERE EXISTS (SELECT /*+ rows(a b #777) */ FROM b WHERE b.k = a.v)
          Join          | SELECT /*+ rows(a b #777) */ * FROM pairs
          Join          | SELECT /*+ rows(pairs #777) */ * FROM pairs JOIN c USING (v)
          Join          | WITH w AS (TABLE pairs) SELECT /*+ rows(w #777) */ * FROM w JOIN c USING (v)
          Join          | WITH w AS NOT MATERIALIZED (TABLE pairs) SELECT /*+ rows(y #777) */ * FROM w x, w y
          Join          | SELECT /*+ rows(s #777) */ * FROM c WHERE v IN (SELECT /*+ blockname(s) */ v FROM pairs)
          CTE Scan      | WITH w AS MATERIALIZED (TABLE a) SELECT /*+ rows(x #777) */ * FROM w x JOIN w USING (k)
          Aggregate     | SELECT /*+ rows(s #777) */ * FROM c JOIN (SELECT v, count(*) FROM a GROUP BY v) s USING (v)
          Seq Scan on a | UPDATE /*+ rows(a #777) */ a SET v = c.v FROM c WHERE c.k = a.v
          """)
  void rowsSetTheEstimateOfOneOperator(String operator, String sql) {
    assertThat(WarningsTest.warnings(db, "EXPLAIN " + sql)).isEmpty();
    assertThat(db.rows("EXPLAIN " + sql))
        .filteredOn(line -> line.contains(operator) && line.contains("rows=777)"))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          leading((c (b a))) | SELECT %s count(*) FROM a, b, c WHERE a.v = b.k AND b.v = c.k
          leading((c pairs)) broadcast(pairs) | SELECT %s count(*) FROM pairs JOIN c USING (v)
          leading((b a)) redistribute(a) | SELECT %s count(*) FROM a WHERE v IN (SELECT k FROM b)
          nestloop(a b) broadcast(a) | SELECT %s count(*) FROM a, b
          broadcast(b) | SELECT %s count(*) FROM a WHERE v NOT IN (SELECT v FROM b)
          redistribute(s) | SELECT %s count(*) FROM a WHERE k > (SELECT /*+ blockname(s) */ avg(k) FROM a i WHERE i.v = a.v) OR true = (k = 1)
          hashjoin(a b) | SELECT %s count(*) FROM a JOIN b USING (v) WHERE a.k > (SELECT min(k) FROM c WHERE c.v < a.v)
          leading((b a)) | WITH w AS NOT MATERIALIZED (SELECT %s a.k FROM a JOIN b USING (v)) SELECT count(*) FROM w JOIN w x USING (k)
          skew(s (n) (0 NULL)) redistribute(s) redistribute(b) | SELECT %s count(*) FROM (SELECT k, v FROM a) s (m, n) JOIN b ON n = b.v
          no merge | SELECT count(*) FROM (SELECT %s b.v FROM a JOIN b USING (k)) s JOIN c USING (v)
          """)
  void hintsAreObeyedAndChangeNoAnswer(String hints, String query) {
    String hinted = query.formatted("/*+ " + hints + " */");

    assertThat(WarningsTest.warnings(db, hinted)).isEmpty();
    assertThat(db.rows(hinted)).isEqualTo(db.rows(query.formatted("")));
  }

  @Test
  void noMergeJoinsASubqueryFirst() {
    String query =
        "EXPLAIN SELECT %s * FROM (SELECT a.k, b.v FROM a, b) s JOIN c ON s.k = c.k AND s.v = c.v";

    assertThat(db.rows(query.formatted(""))).noneMatch(line -> line.contains("Nested Loop"));
    assertThat(db.rows(query.formatted("/*+ no merge(s) */")))
        .anyMatch(line -> line.contains("Nested Loop"));
  }

  @Test
  void aNameMeansTheNearestTable() {
    String inner = " FROM b WHERE k IN (SELECT v FROM a) AND v IN (SELECT v FROM a WHERE k > 9)";

    assertThat(WarningsTest.warnings(db, "SELECT /*+ rows(a #1) */ *" + inner))
        .containsExactly("unused hint rows(a #1): \"a\" is ambiguous; give it an alias");
    assertThat(
            db.rows(
                "EXPLAIN SELECT /*+ rows(a #777) */ * FROM a WHERE k > 5 AND v IN (SELECT k FROM a)"))
        .filteredOn(line -> line.contains("Seq Scan"))
        .map(line -> line.replaceAll(".*rows=|\\)", ""))
        .containsExactlyInAnyOrder("777", "1000");
  }
}
