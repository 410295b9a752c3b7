package io.sluice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.Nodes;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RewritesTest {
  private final Fixture fixture =
      new Fixture().table("r", 1_000_000, 1_000, 1_000, 10).table("s", 100, 100, 100, 10);

  @Test
  void aCteIsInlinedByPostgresRules() {
    String twice = " SELECT a FROM w UNION ALL SELECT b FROM w";
    assertShape("WITH w AS (SELECT * FROM r) SELECT a FROM w", "r");
    assertShape("WITH w AS (SELECT * FROM r)" + twice, "With(r, UnionAll(CteScan, CteScan))");
    assertShape("WITH w AS NOT MATERIALIZED (SELECT * FROM r)" + twice, "UnionAll(r, r)");
    assertShape("WITH w AS (SELECT dice() a FROM r) SELECT a FROM w", "With(r, CteScan)");
    assertShape("WITH w AS MATERIALIZED (SELECT * FROM r) SELECT a FROM s", "s");
    assertShape(
        "WITH w AS (INSERT INTO r SELECT * FROM s RETURNING a) SELECT 1",
        "With(Insert(s), Values)");
  }

  @Test
  void aKeptCteIsNarrowedButNeverFilteredOrLimited() {
    String sql =
        "WITH w AS MATERIALIZED (SELECT * FROM r WHERE c > 1) SELECT a FROM w WHERE a > 5 LIMIT 3";
    assertShape(sql, "With(Filter(r), Limit(Filter(CteScan)))");
    assertThat(fixture.nodes(sql, Plan.With.class).getFirst().definition().output())
        .extracting(Column::name)
        .containsExactly("a");
  }

  @Test
  void nestedCopiesOfCtesStopDoubling() {
    StringBuilder sql = new StringBuilder("WITH w0 AS (SELECT a FROM s)");
    for (int i = 1; i <= 24; i++) {
      sql.append(
          ", w%d AS NOT MATERIALIZED (SELECT a FROM w%d UNION ALL SELECT a FROM w%<d)"
              .formatted(i, i - 1));
    }
    assertThat(fixture.nodes(sql + " SELECT a FROM w24", Plan.class)).hasSizeLessThan(20_000);
  }

  @Test
  void predicatesReachTheScans() {
    assertShape("SELECT 1 FROM r, s WHERE r.a = s.a AND s.a < 50", "INNER(Filter(r), Filter(s))");
    assertShape(
        "SELECT * FROM (SELECT a, count(*) n FROM r GROUP BY a) x WHERE a = 1 AND n > 2",
        "Filter(Aggregate(Filter(r)))");
    assertShape(
        "SELECT * FROM (SELECT a FROM r UNION ALL SELECT a FROM s) x WHERE false",
        "UnionAll(Filter(r), Filter(s))");
  }

  @Test
  void aSortWithALimitLeavesItsResultsForLater() {
    assertThat(sortedRows("SELECT a, b * 2 FROM r ORDER BY a LIMIT 5"))
        .isInstanceOf(Plan.Scan.class);
    assertThat(sortedRows("SELECT a, b * 2 FROM r ORDER BY a")).isInstanceOf(Plan.Project.class);
    assertThat(sortedRows("SELECT a, b * 2 FROM r ORDER BY 2 LIMIT 5"))
        .isInstanceOf(Plan.Project.class);
    assertThat(sortedRows("SELECT a, dice() FROM r ORDER BY a LIMIT 5"))
        .isInstanceOf(Plan.Project.class);
  }

  @Test
  void predicatesStopAtLimitsAndVolatileCalls() {
    assertShape("SELECT * FROM (SELECT a FROM r LIMIT 5) x WHERE a = 1", "Filter(Limit(r))");
    assertShape("SELECT 1 FROM r, s WHERE r.a = s.a AND s.b < dice()", "Filter(INNER(r, s))");
    assertThat(
            fixture.nodes(
                "SELECT d FROM (SELECT dice() d FROM r) x WHERE d = 1", Plan.Filter.class))
        .singleElement()
        .matches(filter -> filter.input() instanceof Plan.Project);
  }

  @Test
  void aDisjunctionYieldsItsJoinKeyAndAFilterForEachTable() {
    String sql =
        "SELECT 1 FROM r, s WHERE r.a = s.a AND r.b = 1 AND s.b = 2 OR r.a = s.a AND r.b = 3 AND s.b = 4";
    assertShape(sql, "INNER(Filter(r), Filter(s))");
    assertThat(fixture.nodes(sql, Plan.Join.class).getFirst().keys()).hasSize(1);
  }

  @Test
  void anOuterJoinPadsOnlyWhatSurvives() {
    String join = "SELECT r.b FROM r LEFT JOIN s ON r.a = s.a WHERE ";
    assertShape(join + "s.b + 1 > 3", "INNER(r, Filter(s))");
    assertShape(join + "coalesce(s.b, 0) > 0", "INNER(r, Filter(s))");
    assertShape(join + "coalesce(s.b, 1) > 0", "Filter(LEFT(r, s))");
    assertShape(join + "s.a IS NULL", "ANTI(r, s)");
    assertShape(join + "s.b IS NULL", "Filter(LEFT(r, s))");
  }

  @Test
  void aLimitOverASortIsATopN() {
    assertShape("SELECT a FROM r ORDER BY b LIMIT 5", "Top5(r)");
    assertShape("SELECT a FROM r ORDER BY b LIMIT 5 OFFSET 2", "Limit(Top7(r))");
    assertShape("SELECT a FROM r ORDER BY b OFFSET 2", "Limit(Sort(r))");
  }

  @Test
  void onlyUnobservedSortsAreDropped() {
    assertShape("SELECT max(a) FROM (SELECT a FROM r ORDER BY a) x", "Aggregate(r)");
    assertShape("SELECT a + 1 FROM (SELECT a FROM r ORDER BY a) x", "Sort(r)");
  }

  @Test
  void distinctAggregatesBecomeGroupings() {
    assertShape("SELECT count(DISTINCT a), sum(b), count(*) FROM r", "Aggregate(Aggregate(r))");
    assertShape("SELECT max(DISTINCT a) FROM r", "Aggregate(r)");
    assertShape(
        "SELECT count(DISTINCT a), count(DISTINCT b) FROM r GROUP BY c",
        "With(r, INNER(Aggregate(Aggregate(CteScan)), Aggregate(Aggregate(CteScan))))");
  }

  @Test
  void aRepeatedAggregateIsComputedOnceUnlessItIsVolatile() {
    String twice = "SELECT sum(%s) FROM r x UNION ALL SELECT sum(%<s) FROM r y";
    assertShape(twice.formatted("a"), "With(Aggregate(r), UnionAll(CteScan, CteScan))");
    assertShape(twice.formatted("dice()"), "UnionAll(Aggregate(r), Aggregate(r))");
  }

  @Test
  void aggregatesOverTheSameRowsBecomeOne() {
    String both =
        "SELECT (SELECT sum(a + 1) FROM r WHERE c = 1), (SELECT max(b) FROM r WHERE c = %d)";
    assertThat(fixture.nodes(both.formatted(1), Plan.Scan.class)).hasSize(1);
    assertThat(fixture.nodes(both.formatted(2), Plan.Scan.class)).hasSize(2);
  }

  @Test
  void aRepeatedJoinIsSharedOnlyIfFewRowsRemain() {
    String twice =
        "SELECT r.b FROM r, s WHERE r.a = s.a AND s.b %s UNION ALL SELECT r.c FROM r, s WHERE r.a = s.a AND s.b %<s";
    assertShape(twice.formatted("= 1"), "With(INNER(r, Filter(s)), UnionAll(CteScan, CteScan))");
    assertThat(fixture.nodes(twice.formatted("> 1"), Plan.With.class)).isEmpty();
  }

  @Test
  void aCteDropsTheRowsThatNoReaderWants() {
    String sql =
        "WITH w AS (SELECT a, count(*) n FROM r GROUP BY a) SELECT n FROM w WHERE a = 1 AND n > 2 UNION ALL SELECT n FROM w";
    assertThat(fixture.shape(sql + " WHERE a = 2")).contains("Aggregate(Filter(r))");
    assertThat(fixture.shape(sql)).startsWith("With(Aggregate(r),");
  }

  @Test
  void aJoinThatMultipliesRowsIsCopiedRatherThanKept() {
    assertShape(
        "WITH w AS (SELECT x.b FROM r x JOIN r y USING (a)) TABLE w UNION ALL TABLE w",
        "UnionAll(INNER(r, r), INNER(r, r))");
  }

  @Test
  void onlyPartitionKeysAreFilteredBelowAWindowAndUnusedWindowsGo() {
    String from = " FROM (SELECT a, b, rank() OVER (PARTITION BY a ORDER BY b) n FROM r) x";
    assertShape("SELECT n" + from + " WHERE a = 1 AND b = 2", "Filter(Window(Filter(r)))");
    assertShape("SELECT b" + from, "r");
  }

  @Test
  void aRollupGroupsEachLevelFromTheOneBefore() {
    assertShape(
        "SELECT a, b, sum(c) FROM r GROUP BY ROLLUP (a, b)",
        "With(Aggregate(r), With(Aggregate(CteScan), UnionAll(CteScan, CteScan, Aggregate(CteScan))))");
  }

  @Test
  void aScalarSubqueryFiltersItsTableBeforeTheJoin() {
    assertShape(
        "SELECT count(*) FROM r, s WHERE r.a = s.a AND s.b = (SELECT b FROM s)",
        "Aggregate(INNER(r, Filter(SINGLE(s, s))))");
  }

  @Test
  void thePreviousRoundProbesAndNoFilterEntersARecursion() {
    assertShape(
        "WITH RECURSIVE w(a) AS (SELECT 1 UNION SELECT r.b FROM r JOIN w USING (a)) SELECT a FROM w WHERE a > 5",
        "Filter(Recursive(Values, INNER(WorkScan, r)))");
  }

  @Test
  void aDisabledRewriteDoesNotRun() {
    Ids ids = new Ids();
    Plan bound = fixture.bind("SELECT a FROM r ORDER BY b LIMIT 5", ids);
    assertThat(Plans.preorder(fixture.optimize(bound, ids, Set.of("form_top_n"))))
        .anyMatch(Plan.Limit.class::isInstance);
  }

  @Test
  void projectionsMergeUnlessWorkWouldRepeat() {
    String from = " FROM (SELECT a * b d FROM r) x";
    assertThat(fixture.nodes("SELECT d + 1" + from, Plan.Project.class)).hasSize(1);
    assertThat(fixture.nodes("SELECT d + d" + from, Plan.Project.class)).hasSize(2);
  }

  @Test
  void scansReadOnlyWhatIsUsed() {
    assertThat(
            fixture
                .nodes("SELECT c FROM (SELECT * FROM r) x WHERE a > 1", Plan.Scan.class)
                .getFirst()
                .ordinals())
        .containsExactly(0, 2);
  }

  @Test
  void theValidatorSeesAMissingColumn() {
    Plan broken =
        new Plan.Filter(Nodes.oneEmptyRow(), new Ids().newColumn("x", SqlType.BOOLEAN).ref());
    assertThatThrownBy(() -> PlanValidator.isValid(broken, "test"))
        .hasMessageContaining("not available");
  }

  private void assertShape(String sql, String shape) {
    assertThat(fixture.shape(sql)).as(sql).isEqualTo(shape);
  }

  private Plan sortedRows(String sql) {
    return fixture.nodes(sql, Plan.Sort.class).getFirst().input();
  }
}
