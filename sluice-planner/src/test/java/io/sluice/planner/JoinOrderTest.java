package io.sluice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.planner.estimate.Estimator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoinOrderTest {
  private final Fixture fixture =
      new Fixture()
          .table("sales", 6_000_000, 200_000, 10_000, 1_500_000)
          .table("stock", 800_000, 200_000, 10_000, 100)
          .table("item", 200_000, 200_000, 1_000, 10)
          .table("shop", 10_000, 10_000, 25, 10);

  @Test
  void theLargestTableProbesAndTheMostSelectiveJoinComesFirst() {
    assertThat(
            fixture.shape(
                "SELECT 1 FROM shop s, item i, sales x WHERE x.a = i.a AND x.b = s.a AND i.b < 100"))
        .isEqualTo("INNER(INNER(sales, Filter(item)), shop)");
  }

  @Test
  void aSemiJoinMovesToTheTableThatItFilters() {
    assertThat(
            fixture.shape(
                "SELECT 1 FROM sales x, item i WHERE x.a = i.a AND i.b IN (SELECT a FROM shop WHERE b = 1 AND c = 1)"))
        .isEqualTo("INNER(sales, SEMI(item, Filter(shop)))");
  }

  @Test
  void anOuterJoinBuildsItsSmallerSide() {
    assertThat(fixture.shape("SELECT x.c FROM shop s LEFT JOIN sales x ON x.b = s.a"))
        .isEqualTo("RIGHT(sales, shop)");
    assertThat(fixture.shape("SELECT x.c FROM shop s FULL JOIN sales x ON x.b = s.a"))
        .isEqualTo("FULL(sales, shop)");
  }

  @Test
  void manyRowsForEachKeyAreAggregatedBeforeTheJoin() {
    assertThat(
            fixture.shape(
                "SELECT s.b, count(x.c) FROM shop s LEFT JOIN sales x ON x.b = s.a GROUP BY s.b"))
        .contains("Aggregate(sales)");
    assertThat(
            fixture.shape(
                "SELECT i.b, count(x.c) FROM item i JOIN stock x ON x.a = i.a GROUP BY i.b"))
        .isEqualTo("Aggregate(INNER(stock, item))");
  }

  @Test
  void pivotsAndSearchedInputsAreAggregatedBeforeTheJoin() {
    String join = " FROM shop s JOIN sales x ON x.b = s.a";
    assertThat(fixture.shape("SELECT sum(CASE WHEN s.c = 1 THEN x.c END)" + join))
        .contains("Aggregate(sales)");
    assertThat(fixture.shape("SELECT a FROM item WHERE b IN (SELECT s.b" + join + ")"))
        .contains("Aggregate(sales)");
  }

  @Test
  void anArgumentThatMayFailStaysAboveTheJoin() {
    assertThat(fixture.shape("SELECT sum(1 / x.c) FROM shop s JOIN sales x ON x.b = s.a"))
        .isEqualTo("Aggregate(INNER(sales, shop))");
  }

  @Test
  void expressionsBecomeKeys() {
    Plan.Join join =
        fixture
            .nodes("SELECT 1 FROM sales x, shop s WHERE x.b + 1 = s.a * 2", Plan.Join.class)
            .getFirst();
    assertThat(join.keys()).hasSize(1);
    assertThat(join.residual()).isEqualTo(Expr.TRUE);
  }

  @Test
  void longChainsAreJoinedWithoutCrossProducts() {
    for (int count : new int[] {9, 30, 64, 80}) {
      String tables =
          IntStream.range(0, count)
              .mapToObj(i -> "shop s" + i * 7 % count)
              .collect(Collectors.joining(", "));
      String links =
          IntStream.range(1, count)
              .mapToObj(i -> "s%d.a = s%d.b".formatted(i - 1, i))
              .collect(Collectors.joining(" AND "));
      assertThat(fixture.nodes("SELECT 1 FROM " + tables + " WHERE " + links, Plan.Join.class))
          .hasSize(count - 1)
          .allMatch(join -> join.keys().size() == 1);
    }
  }

  @Test
  void estimatesFollowKeysRangesAndGroups() {
    assertRows("SELECT 1 FROM sales x, item i WHERE x.a = i.a AND i.c = 1", 600_000);
    assertRows("SELECT 1 FROM sales x, stock k WHERE x.a = k.a AND x.b = k.b", 6_000_000);
    assertRows("SELECT 1 FROM item WHERE b > 100 AND b <= 300", 40_000);
    assertRows("SELECT b, c FROM shop GROUP BY b, c", 250);
    assertRows("SELECT 1 FROM sales WHERE b IN (SELECT a FROM shop WHERE c = 1)", 600_000);
  }

  @Test
  void aSelectionFromACalendarIsTakenToLieWhereTheFactsAre() {
    fixture.table("calendar", 100_000, 100_000, 50, 12);
    assertRows("SELECT 1 FROM sales x, calendar d WHERE x.b = d.a AND d.b = 7", 1_200_000);
  }

  private void assertRows(String sql, double expected) {
    Plan plan = fixture.optimize(sql);
    assertThat(new Estimator(plan, fixture).rows(plan))
        .as(sql)
        .isCloseTo(expected, withinPercentage(5));
  }
}
