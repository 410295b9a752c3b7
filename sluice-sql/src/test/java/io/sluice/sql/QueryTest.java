package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.SortKey;
import io.sluice.plan.catalog.FileSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
  private final Fixture fixture = Fixture.withTables();

  /// The plan's nodes in preorder, without its root and projections.
  private String shape(String sql) {
    return Plans.preorder(fixture.plan(sql)).stream()
        .skip(1)
        .filter(node -> !(node instanceof Plan.Project))
        .map(node -> node.getClass().getSimpleName())
        .collect(Collectors.joining(" "));
  }

  private <T extends Plan> T first(Class<T> kind, String sql) {
    return Plans.preorder(fixture.plan(sql)).stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT DISTINCT i, sum(j) FROM t WHERE ok GROUP BY i HAVING i > 1 ORDER BY 2 LIMIT 1; Limit Sort Aggregate Filter Aggregate Filter Scan
          SELECT sum(i) OVER w, max(j) OVER (PARTITION BY s ORDER BY d ROWS 1 PRECEDING) FROM t WINDOW w AS (PARTITION BY s ORDER BY d); Window Scan
          SELECT sum(i) OVER (PARTITION BY s), sum(i) OVER () FROM t; Window Window Scan
          SELECT sum(i) OVER (ROWS 1 PRECEDING) FROM t; Window RowNumber Scan
          SELECT sum(i) OVER (ROWS 1 PRECEDING) FROM t GROUP BY i; Window Aggregate Scan
          SELECT DISTINCT ON (i) j FROM t ORDER BY i, j; Sort Filter Window Scan
          SELECT i FROM t GROUP BY ROLLUP (i); GroupingSets Scan
          SELECT i FROM t GROUP BY DISTINCT GROUPING SETS (i, (i, i)); Aggregate Scan
          TABLE u INTERSECT TABLE u EXCEPT TABLE u; Join Join Aggregate Scan Scan Scan
          SELECT x FROM t, LATERAL (SELECT i + 1 AS x) s; Scan
          WITH RECURSIVE r AS (SELECT 1 UNION SELECT 2) TABLE r; With Aggregate UnionAll Values Values CteScan
          SELECT 1 FROM t HAVING true; Filter Aggregate Scan
          SELECT i + j, (SELECT i FROM u) FROM t GROUP BY i + j; Aggregate Scan
          SELECT (SELECT j FROM u) FROM t GROUP BY (j, i); Aggregate Scan
          TABLE u UNION ALL TABLE u UNION ALL TABLE u; UnionAll Scan Scan Scan
          TABLE u UNION ALL TABLE u UNION TABLE u UNION ALL TABLE u; UnionAll Aggregate UnionAll Scan Scan Scan Scan
          (SELECT 1 LIMIT 1) UNION ALL (SELECT 2.5) ORDER BY 1; Sort UnionAll Limit Values Values
          SELECT * FROM ((SELECT 1) UNION ALL (SELECT 2)) x; UnionAll Values Values
          SELECT * FROM ((SELECT 1) a CROSS JOIN u); Join Values Scan
          SELECT 1 FROM t a JOIN t b JOIN u ON true ON true; Join Scan Join Scan Scan
          SELECT 1 FROM t WHERE n IN ((SELECT 1) UNION SELECT 2) AND f > ALL (SELECT i FROM u); Filter Scan
          SELECT (SELECT 1) BETWEEN 0 AND 2; Values
          VALUES (1), (2), ((SELECT 3)); UnionAll Values Values
          SELECT (VALUES (i)) FROM t; Scan
          WITH t AS (TABLE t), b AS (TABLE t) TABLE b; With Scan With CteScan CteScan
          WITH u AS (SELECT 1) SELECT * FROM public.u; With Values Scan
          SELECT * FROM generate_series(1, NULL); Values
          SELECT 1 LIMIT ALL OFFSET NULL; Values
          WITH w AS (INSERT INTO u VALUES (1) RETURNING i) SELECT * FROM w LIMIT 1; With Insert Values Limit CteScan
          WITH w AS (SELECT 1) INSERT INTO u TABLE w; With Values CteScan
          WITH w AS (SELECT 1) INSERT INTO u TABLE w RETURNING (TABLE w); With Values Insert CteScan
          """)
  void hasShape(String sql, String expected) {
    assertThat(shape(sql)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM u a(x, i) FULL JOIN u b USING (i); i x note amount note
          SELECT * FROM u NATURAL JOIN (SELECT 'x' AS note, 1 AS k) v; note i amount k
          SELECT b.*, a.i FROM u a JOIN u b USING (note); i amount note i
          VALUES (1, 2); column1 column2
          SELECT * FROM generate_series(1, 2) g, generate_series(1, 2) AS t(i); g i
          WITH input(l) AS (SELECT 1, 2 AS r) SELECT * FROM input out; l r
          SELECT date, year, value, row, time, values FROM (VALUES (1, 2, 3, 4, 5, 6)) at(date, year, value, row, time, values); date year value row time values
          SELECT * FROM 'data/Flights.csv' WHERE flights.origin = 'x' ORDER BY id; ID Origin Tag TAG
          WITH f AS (SELECT * FROM read_csv('f')) SELECT origin, "TAG" FROM f; origin TAG
          """)
  void hasColumns(String sql, String names) {
    assertThat(((Plan.Output) fixture.plan(sql)).names()).containsExactly(names.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT * FROM t TABLESAMPLE SYSTEM (1) REPEATABLE (2); REPEATABLE
          SELECT * FROM t FOR UPDATE; FOR UPDATE
          SELECT * FROM f() AS (a integer); column definition list
          WITH RECURSIVE r AS (TABLE u) SEARCH DEPTH FIRST BY i SET o TABLE r; SEARCH
          WITH RECURSIVE r AS (TABLE u) CYCLE i SET c USING p TABLE r; CYCLE
          """)
  void namesWhatItLacks(String sql, String feature) {
    assertThat(fixture.error(sql).state()).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
    assertThat(fixture.error(sql).message()).contains(feature);
  }

  @Test
  void fileColumnsMatchInAnotherCaseOnlyUnquotedAndAlone() {
    assertThat(fixture.error("SELECT \"origin\" FROM 'f.csv'").state())
        .isEqualTo(SqlState.UNDEFINED_COLUMN);
    assertThat(fixture.error("SELECT tag FROM 'f.csv'").state())
        .isEqualTo(SqlState.AMBIGUOUS_COLUMN);
  }

  @Test
  void readersTakeNamedOptions() {
    Plan.Scan scan =
        first(
            Plan.Scan.class,
            "SELECT * FROM read_csv('f', Header => false, delim = ';', skip := 2)");
    assertThat(((FileSet) scan.relation()).options())
        .isEqualTo(Map.of("format", "csv", "header", "false", "delim", ";", "skip", "2"));
  }

  @Test
  void orderByPrefersOutputsAndGroupByInputs() {
    Plan.Sort sort = first(Plan.Sort.class, "SELECT -i AS i FROM t ORDER BY i DESC, j NULLS FIRST");
    assertThat(sort.keys())
        .containsExactly(
            new SortKey(sort.output().get(0), true, true),
            new SortKey(sort.output().get(1), false, true));
    Plan.Aggregate groups = first(Plan.Aggregate.class, "SELECT -i AS i FROM t GROUP BY i");
    assertThat(groups.keys()).containsExactly(((Expr.ColumnRef) fixture.expr("i")).column());
  }

  @Test
  void limitsAndSeriesAreEvaluated() {
    Plan.Limit limit = first(Plan.Limit.class, "TABLE u OFFSET 1 + 2 ROWS FETCH FIRST ROW ONLY");
    assertThat(List.of(limit.count(), limit.offset())).containsExactly(1L, 3L);
    Plan.Series series =
        first(Plan.Series.class, "SELECT * FROM generate_series(5000000000, 1 + 1, -3)");
    assertThat(series).isEqualTo(new Plan.Series(series.column(), 5_000_000_000L, 2, -3));
    assertThat(series.column().type()).isEqualTo(SqlType.BIGINT);
  }

  @Test
  void unknownLiteralsTakeTheirTypeFromAnotherBranch() {
    assertThat(
            Column.types(
                fixture.plan("SELECT NULL, '2020-01-01' UNION SELECT b, d FROM t").output()))
        .containsExactly(SqlType.BIGINT, SqlType.DATE);
  }

  @Test
  void equalAggregatesMergeUnlessVolatile() {
    String sql = "SELECT sum(i), sum(i), sum(DISTINCT i), sum(random()), sum(random()) FROM t";
    List<AggregateCall> calls = first(Plan.Aggregate.class, sql).calls();
    assertThat(calls)
        .extracting(AggregateCall::distinct)
        .containsExactly(false, true, false, false);
    assertThat(calls.get(2).arguments()).isNotEqualTo(calls.get(3).arguments());
  }

  @Test
  void aFilteredArgumentIsComputedOnlyWhereTheFilterHolds() {
    Plan.Aggregate aggregate =
        first(Plan.Aggregate.class, "SELECT sum(1 / i) FILTER (WHERE i <> 0) FROM t");
    Expr.Case argument =
        (Expr.Case) ((Plan.Project) aggregate.input()).assignments().getFirst().value();
    assertThat(argument.branches().getFirst().condition())
        .isEqualTo(aggregate.calls().getFirst().filter().ref());
  }

  @Test
  void aVolatileOperandIsComputedOnce() {
    for (String sql :
        List.of(
            "SELECT CASE random() WHEN 0 THEN 1 WHEN 1 THEN 2 END FROM t",
            "SELECT i FROM t WHERE random() BETWEEN 0 AND f",
            "SELECT sum(nullif(random(), f)) FROM t",
            "VALUES (nullif(nullif(random(), 1), 0))")) {
      assertThat(fixture.plan(sql).toString()).containsOnlyOnce("name=random");
    }
  }

  @Test
  void allIsTheNegationOfAny() {
    Expr.Not all = (Expr.Not) fixture.expr("i > ALL (SELECT amount FROM u)");
    assertThat(((Expr.AnySubquery) all.input()).operator()).isEqualTo(Comparison.LESS_OR_EQUAL);
  }
}
