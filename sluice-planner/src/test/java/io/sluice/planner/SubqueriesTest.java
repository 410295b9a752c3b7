package io.sluice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.plan.Plan;
import io.sluice.planner.tree.Nodes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SubqueriesTest {
  private final Fixture fixture =
      new Fixture().table("big", 1_000_000, 100_000, 1_000, 10).table("small", 100, 100, 100, 10);
  private final Interpreter interpreter =
      new Interpreter(
          Map.of(
              "small", List.of(List.of(1L, 0L, 0L), List.of(2L, 5L, 0L), List.of(3L, 1L, 0L)),
              "big", List.of(List.of(1L, 7L, 0L), List.of(1L, 8L, 0L), List.of(2L, 9L, 3L))));

  @Test
  void conjunctsBecomeSemiAndAntiJoinsThatBuildTheSmallerSide() {
    assertThat(fixture.shape("SELECT b FROM big WHERE a IN (SELECT a FROM small)"))
        .isEqualTo("SEMI(big, small)");
    assertThat(
            fixture.shape(
                "SELECT b FROM small s WHERE EXISTS (SELECT 1 FROM big WHERE a = s.a AND b <> s.b)"))
        .isEqualTo("RIGHT_SEMI(big, small)");
    assertThat(
            fixture.shape(
                "SELECT b FROM small s WHERE NOT EXISTS (SELECT 1 FROM big WHERE a = s.a)"))
        .isEqualTo("RIGHT_ANTI(big, small)");
    assertThat(fixture.shape("SELECT b FROM big WHERE a NOT IN (SELECT a FROM small)"))
        .isEqualTo("NULL_AWARE_ANTI(big, small)");
  }

  @Test
  void aSubqueryUnderOrStaysAMark() {
    assertThat(fixture.shape("SELECT b FROM big WHERE c = 1 OR a IN (SELECT a FROM small)"))
        .isEqualTo("Filter(NULL_AWARE_MARK(big, small))");
  }

  @Test
  void anInnerOrderBySurvivesASubqueryInWhere() {
    assertThat(
            fixture.shape(
                "SELECT b FROM (SELECT * FROM big ORDER BY b) x WHERE a IN (SELECT a FROM small)"))
        .isEqualTo("Filter(NULL_AWARE_MARK(Sort(big), small))");
  }

  @Test
  void aScalarInTheSelectListKeepsTheOuterOrderAndCountsZero() {
    String sql = "SELECT (SELECT count(*) FROM big WHERE a = s.a) FROM small s";
    assertThat(fixture.shape(sql)).isEqualTo("SINGLE(small, Aggregate(big))");
    assertThat(column(sql)).containsExactly(2L, 1L, 0L);
  }

  @Test
  void aCorrelatedAggregateProbesTheOuterRowsWhereOrderIsFree() {
    assertThat(
            fixture.shape(
                "SELECT count(*) FROM small s WHERE b < (SELECT 2 * max(b) FROM big WHERE a = s.a)"))
        .isEqualTo("Aggregate(INNER(Aggregate(big), small))");
  }

  @Test
  void aSecondRowFailsOnlyWhereItsBranchIsTaken() {
    String lookUp = "(SELECT b FROM big WHERE a = s.a)";
    assertThat(column("SELECT CASE WHEN a > 1 THEN " + lookUp + " END FROM small s"))
        .containsExactly(null, 9L, null);
    assertThat(column("SELECT COALESCE(b, (SELECT b FROM big)) FROM small"))
        .containsExactly(0L, 5L, 1L);
    assertThatThrownBy(() -> column("SELECT " + lookUp + " FROM small s"))
        .hasMessage("more than one row");
  }

  @Test
  void nothingIsComputedForRowsThatNobodyAsksFor() {
    assertThat(column("SELECT (SELECT 9 / c FROM big WHERE a = s.a) FROM small s WHERE a > 1"))
        .containsExactly(3L, null);
    assertThat(column("SELECT CASE WHEN b > 0 THEN 45 / b IN (SELECT b FROM big) END FROM small"))
        .containsExactly(null, true, false);
  }

  @Test
  void aValueThatIgnoresTheMatchIsStillNullWithoutOne() {
    assertThat(column("SELECT (SELECT s.b FROM big WHERE a = s.a AND c > 0) FROM small s"))
        .containsExactly(null, 5L, null);
  }

  @Test
  void aLateralThatOnlyComputesNeedsNoJoin() {
    assertThat(fixture.shape("SELECT x FROM small s, LATERAL (SELECT s.a + 1 x WHERE s.b > 1) q"))
        .isEqualTo("Filter(small)");
  }

  @Test
  void aRowNotInASubqueryIsHashedButForTheInnerRowsWithNulls() {
    assertThat(
            fixture.nodes(
                "SELECT c FROM big WHERE (a, b) NOT IN (SELECT a, b FROM small)", Plan.Join.class))
        .extracting(join -> join.keys().size())
        .containsExactlyInAnyOrder(2, 1, 0);
  }

  @Test
  void nestedSubqueriesDoNotMultiplyThePlan() {
    String test = "x0.a > 1";
    for (int i = 20; i > 0; i--) {
      test =
          "x%d.b > ALL (SELECT b FROM small x%d WHERE a < x%1$d.a AND %s)"
              .formatted(i - 1, i, test);
    }
    assertThat(fixture.nodes("SELECT " + test + " FROM small x0", Plan.class))
        .hasSizeLessThan(1_000);
  }

  @Test
  void valuesMayHoldSubqueries() {
    assertThat(column("VALUES ((SELECT max(b) FROM big)), (4)")).containsExactly(9L, 4L);
  }

  @Test
  void whatCannotBeLiftedIsComputedForTheOuterValues() {
    assertThat(column("SELECT (SELECT count(*) FROM big WHERE a < s.a) FROM small s"))
        .containsExactly(0L, 2L, 3L);
    assertThat(
            column("SELECT (SELECT b FROM big WHERE a = s.a ORDER BY b DESC LIMIT 1) FROM small s"))
        .containsExactly(8L, 9L, null);
    assertThat(column("SELECT (SELECT sum(b + s.b) FROM big WHERE a = s.a) FROM small s"))
        .containsExactly(15L, 14L, null);
  }

  @Test
  void aFilterInABranchThatNoRowTakesRaisesNothing() {
    assertThat(
            column(
                "SELECT CASE WHEN a > 5 THEN (SELECT count(*) FROM big WHERE 9 / c > 1) END FROM small"))
        .containsExactly(null, null, null);
    assertThat(
            column(
                "SELECT CASE WHEN a > 1 THEN (SELECT count(*) FROM big WHERE 9 / c > 1 AND a = s.a) END FROM small s"))
        .containsExactly(null, 1L, 0L);
  }

  private List<Object> column(String sql) {
    return Nodes.map(interpreter.run(fixture.optimize(sql)), List::getFirst);
  }
}
