package io.sluice.plan.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ExplanationTest {
  private final Ids ids = new Ids();
  private final Column a1 = ids.newColumn("a", SqlType.BIGINT);
  private final Column b2 = ids.newColumn("b", SqlType.BIGINT);

  @Test
  void streamPlanHasPostgresLayout() {
    assertThat(new Explanation(join(), 3, null, null).text())
        .containsExactly(
            "Plan: STREAM",
            "Streaming (type: GATHER)",
            "  Node/s: All datanodes",
            "  ->  Hash Join",
            "        Hash Cond: (t1.a = t2.b)",
            "        ->  Seq Scan on t1",
            "              Filter: (a > 5)",
            "        ->  Streaming (type: REDISTRIBUTE)",
            "              Distribute Key: t2.b",
            "              ->  Seq Scan on t2");
  }

  @Test
  void runAddsRowsDetailsAndCounters() {
    List<Estimate> estimates =
        DoubleStream.of(7, 7, 7, 7, 33.4, 100, 9, 9)
            .mapToObj(rows -> new Estimate(rows, 8))
            .toList();
    assertThat(new Explanation(join(), 3, estimates, run()).text())
        .containsSequence(
            "        ->  Seq Scan on t1  (rows=33) (actual rows=30 [0,20]) (time=13.000 [0.000,7.000] ms)",
            "              Filter: (a > 5)",
            "              Tasks: 2, 1",
            "              Bytes Read: 12")
        .contains(
            "Streaming (type: GATHER)  (rows=7) (actual rows=4) (time=0.400 [0.000,0.000] ms)",
            "  ->  Hash Join  (rows=7) (never executed)")
        .endsWith("Planning Time: 1.500 ms", "Execution Time: 20.000 ms", "Peak Memory: 2 kB");
  }

  @Test
  void jsonHasRowsOfEachNode() {
    assertThat(new Explanation(join(), 3, null, run()).json())
        .contains(
            "\"Node Type\": \"Streaming (type: GATHER)\"",
            "\"Rows Per Node\": [4]",
            "\"Rows Per Node\": [10, 0, 20]",
            "\"Bytes Read\": 12",
            "\"Distribute Key\": [\"t2.b\"]",
            "\"Execution Time\": 20.000");
  }

  @Test
  void cteIsShownAtTheOperatorThatItServes() {
    Plan body = new Plan.Limit(new Plan.CteScan(9, "c", List.of(b2), List.of(a1)), 3, 0);
    Plan with =
        new Plan.With(9, "c", Plan.Materialization.ALWAYS, Site.COORDINATOR, scan("t1", a1), body);
    assertThat(new Explanation(with, 1, null, null).text())
        .containsExactly(
            "Limit", "  Count: 3", "  CTE c", "    ->  Seq Scan on t1", "  ->  CTE Scan on c");
  }

  @Test
  void namesAndLiteralsStayText() {
    Column odd = ids.newColumn("Odd\"one", SqlType.TEXT);
    Expr test =
        new Expr.Compare(Comparison.EQUAL, odd.ref(), new Expr.Literal(SqlType.TEXT, "it's\n\\"));
    Explanation explanation = new Explanation(new Plan.Filter(scan("t", odd), test), 1, null, null);
    assertThat(explanation.text())
        .containsExactly("Seq Scan on t", "  Filter: (\"Odd\"\"one\" = 'it''s\\n\\')");
    assertThat(explanation.json())
        .isEqualTo(
            """
            [
              {
                "Plan": {
                  "Node Type": "Seq Scan",
                  "Relation Name": "t",
                  "Alias": "t",
                  "Filter": "(\\"Odd\\"\\"one\\" = 'it''s\\u000a\\\\')"
                }
              }
            ]\
            """);
  }

  @Test
  void literalsHaveTheirSqlForm() {
    assertThat(ExprPrinter.UNQUALIFIED.print(new Expr.Literal(SqlType.DATE, 1L)))
        .isEqualTo("'1970-01-02'::date");
    assertThat(ExprPrinter.UNQUALIFIED.print(new Expr.Literal(SqlType.TIMESTAMP, 1_000_000L)))
        .isEqualTo("'1970-01-01 00:00:01'::timestamp without time zone");
  }

  private static Explanation.Run run() {
    return new Explanation.Run(
        List.of(
            new OperatorProfile(1, -1, 4, 400_000, Map.of(), Map.of()),
            new OperatorProfile(4, 0, 10, 1000_000, Map.of(), Map.of()),
            new OperatorProfile(4, 2, 20, 2000_000, Map.of(), Map.of()),
            new OperatorProfile(5, 0, 50, 5000_000, Map.of("Tasks", "2"), Map.of("Bytes Read", 5L)),
            new OperatorProfile(
                5, 2, 50, 5000_000, Map.of("Tasks", "1"), Map.of("Bytes Read", 7L))),
        1_500_000,
        20_000_000,
        2000,
        List.of());
  }

  private Plan join() {
    Expr test =
        new Expr.Compare(Comparison.GREATER, a1.ref(), new Expr.Literal(SqlType.BIGINT, 5L));
    Plan join =
        new Plan.Join(
            JoinKind.INNER,
            new Plan.Filter(scan("t1", a1), test),
            new Plan.Stream(scan("t2", b2), Site.ALL_NODES, new Routing.Redistribute(List.of(b2))),
            List.of(new Plan.JoinKey(a1, b2, false)),
            Expr.TRUE,
            null);
    Plan project = new Plan.Project(join, List.of(Plan.Assignment.identity(a1)));
    Plan gather = new Plan.Stream(project, Site.ALL_NODES, new Routing.Gather(List.of()));
    return new Plan.Output(gather, List.of(a1), List.of("a"));
  }

  private static Plan.Scan scan(String name, Column column) {
    List<ColumnDefinition> columns =
        List.of(new ColumnDefinition(column.name(), column.type(), false));
    return new Plan.Scan(
        new TableDefinition(1, name, columns, new Distribution.RoundRobin()),
        name,
        List.of(column),
        List.of(0));
  }
}
