package io.sluice.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.planner.scalar.Simplifier;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class SimplifierTest {
  private final Fixture fixture = new Fixture().table("t", 10, 10, 10, 10);
  private final Simplifier simplifier = new Simplifier(fixture);
  private final Ids ids = new Ids();
  private final Expr day = ids.newColumn("day", SqlType.DATE).ref();
  private final Expr count = ids.newColumn("count", SqlType.INTEGER).ref();

  @Test
  void constantsFoldAndLogicFlattens() {
    assertSame("1 + 2 < a", "a > 3");
    assertSame("NOT (a < 1 OR b IS NULL)", "a >= 1 AND b IS NOT NULL");
    assertSame("a = 1 OR a = 2 OR NULL", "a IN (1, 2)");
    assertSame("a = 1 AND b = 2 OR a = 1", "a = 1");
    assertSame("CASE WHEN false THEN 1 / 0 ELSE a END = 1", "a = 1");
  }

  @Test
  void failingAndVolatileCallsStay() {
    assertThat(Exprs.anyMatch(predicate("a = 1 / 0"), Expr.Call.class::isInstance)).isTrue();
    assertThat(Exprs.conjuncts(predicate("dice() = 1 AND dice() = 1"))).hasSize(2);
  }

  @Test
  void aFactorThatCanFailStaysBehindItsGuards() {
    assertSame("b > 0 AND a / b = 1 OR b < 0 AND a / b = 1", "(b > 0 OR b < 0) AND a / b = 1");
  }

  @Test
  void aDateIsComparedAsADate() {
    long midnight = -3 * Interval.MICROS_PER_DAY;
    Expr date = new Expr.Literal(SqlType.DATE, -3L);
    assertThat(unwrap(day, Comparison.LESS, SqlType.TIMESTAMP, midnight))
        .isEqualTo(new Expr.Compare(Comparison.LESS, day, date));
    assertThat(unwrap(day, Comparison.LESS, SqlType.TIMESTAMP, midnight + 1))
        .isEqualTo(new Expr.Compare(Comparison.LESS_OR_EQUAL, day, date));
    assertThat(unwrap(day, Comparison.GREATER_OR_EQUAL, SqlType.TIMESTAMP, midnight + 1))
        .isEqualTo(new Expr.Compare(Comparison.GREATER, day, date));
  }

  @Test
  void anIntegerIsComparedAsAnIntegerWhereTheCastIsExact() {
    BigDecimal bound = new BigDecimal("-2.5");
    assertThat(unwrap(count, Comparison.GREATER, SqlType.NUMERIC, bound))
        .isEqualTo(
            new Expr.Compare(Comparison.GREATER, count, new Expr.Literal(SqlType.BIGINT, -3L)));
    assertThat(unwrap(count, Comparison.EQUAL, SqlType.NUMERIC, bound).left())
        .isInstanceOf(Expr.Cast.class);
    assertThat(unwrap(count, Comparison.GREATER, SqlType.numeric(3, 1), bound).left())
        .isInstanceOf(Expr.Cast.class);
    assertThat(unwrap(count, Comparison.GREATER, SqlType.SMALLINT, 1L).left())
        .isInstanceOf(Expr.Cast.class);
  }

  private Expr.Compare unwrap(Expr column, Comparison operator, SqlType type, Object bound) {
    Expr cast = new Expr.Cast(column, type, true, Position.NONE);
    return (Expr.Compare)
        simplifier.value(new Expr.Compare(operator, cast, new Expr.Literal(type, bound)));
  }

  private void assertSame(String written, String simplest) {
    assertThat(predicate(written)).as(written).isEqualTo(predicate(simplest));
  }

  private Expr predicate(String condition) {
    return fixture
        .nodes("SELECT 1 FROM t WHERE " + condition, Plan.Filter.class)
        .getFirst()
        .predicate();
  }
}
