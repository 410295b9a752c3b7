package io.sluice.exec.expr;

import static io.sluice.exec.expr.Expressions.bigint;
import static io.sluice.exec.expr.Expressions.call;
import static io.sluice.exec.expr.Expressions.cast;
import static io.sluice.exec.expr.Expressions.compare;
import static io.sluice.exec.expr.Expressions.literal;
import static io.sluice.exec.expr.Expressions.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Values;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ScanFiltersTest {
  private static final Column A = new Column(1, "a", SqlType.BIGINT);
  private static final Column B = new Column(2, "b", SqlType.BIGINT);
  private static final Column DAY = new Column(3, "day", SqlType.DATE);
  private static final Column PRICE = new Column(4, "price", SqlType.numeric(8, 2));
  private static final Column NAME = new Column(5, "name", SqlType.TEXT);
  private static final Plan.Scan SCAN =
      new Plan.Scan(null, "t", List.of(A, B, DAY, PRICE, NAME), List.of(0, 1, 12, 13, 14));

  private final TestTask task = new TestTask();

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void comparisonsMergeIntoRangesInTheColumnsOwnUnits() {
    Expr noon = literal(SqlType.TIMESTAMP, "1970-01-11 12:00");
    ScanFilters filters =
        split(
            compare(PRICE.ref(), ">", literal(SqlType.NUMERIC, "-0.055")),
            compare(cast(DAY.ref(), SqlType.TIMESTAMP), "<", noon),
            compare(literal(SqlType.NUMERIC, "7"), ">", PRICE.ref()),
            compare(cast(A.ref(), SqlType.numeric(19, 0)), ">=", literal(SqlType.NUMERIC, "1.5")),
            compare(
                DAY.ref(),
                ">=",
                call("-", literal(SqlType.DATE, "1970-01-05"), literal(SqlType.INTEGER, "1"))));
    assertThat(filters.pushed())
        .containsExactly(
            new ColumnFilter.Range(13, -5, 699),
            new ColumnFilter.Range(12, 3, 10),
            new ColumnFilter.Range(0, 2, Long.MAX_VALUE));
    assertThat(filters.residual()).isEqualTo(Expr.TRUE);
  }

  @Test
  void aCastThatRoundsGivesNoRange() {
    Expr rounded = compare(cast(PRICE.ref(), SqlType.BIGINT), "=", bigint(2));
    assertThat(split(rounded).pushed()).singleElement().isInstanceOf(ColumnFilter.Test.class);
  }

  @Test
  void cheapTestsGoFirstButNothingPassesItsGuard() {
    Expr like = call("~~", NAME.ref(), text("%x%"));
    Expr quotient = compare(call("/", bigint(9), A.ref()), ">", bigint(1));
    Expr guard = compare(A.ref(), "<>", B.ref());
    assertThat(split(like, quotient, compare(B.ref(), "<>", bigint(1))).pushed())
        .extracting(ColumnFilter::ordinal)
        .containsExactly(1, 14, 0);
    ScanFilters guarded = split(guard, quotient, like);
    assertThat(guarded.pushed()).extracting(ColumnFilter::ordinal).containsExactly(14);
    assertThat(guarded.residual()).isEqualTo(new Expr.And(List.of(guard, quotient)));
  }

  @Test
  void thePartsTogetherKeepWhatThePredicateKeeps() {
    Random random = new Random(8);
    RandomExprs exprs = new RandomExprs(random, List.of(A, B));
    for (int round = 0; round < 500; round++) {
      Expr predicate =
          new Expr.And(List.of(exprs.predicate(0), exprs.predicate(1), exprs.predicate(0)));
      ScanFilters filters = ScanFilters.split(predicate, SCAN, task);
      for (List<Long> row : exprs.rows(30)) {
        boolean isKept =
            filters.pushed().stream().allMatch(filter -> passes(filter, row.get(filter.ordinal())))
                && Boolean.TRUE.equals(exprs.model(filters.residual(), row));
        assertThat(isKept).isEqualTo(Boolean.TRUE.equals(exprs.model(predicate, row)));
      }
    }
  }

  private boolean passes(ColumnFilter filter, Long value) {
    return switch (filter) {
      case ColumnFilter.Moving _ -> throw new AssertionError("only a sort makes one");
      case ColumnFilter.Range(_, long min, long max, _, _) ->
          value != null && value >= min && value <= max;
      case ColumnFilter.Test test ->
          test.newTest().apply(task).select(Values.repeat(A.type(), value, 1), 1, new int[1]) == 1;
    };
  }

  private ScanFilters split(Expr... conjuncts) {
    return ScanFilters.split(Exprs.and(List.of(conjuncts)), SCAN, task);
  }
}
