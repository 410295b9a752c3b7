package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private final Fixture fixture = Fixture.withTables();

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }

  private static List<String> nested(int levels) {
    return List.of(
        "SELECT " + "(".repeat(levels) + "1" + ")".repeat(levels),
        "(".repeat(levels) + "SELECT 1" + ")".repeat(levels),
        "SELECT " + "(SELECT ".repeat(levels) + "1" + ")".repeat(levels),
        "SELECT * FROM (".repeat(levels) + "SELECT 1" + ")".repeat(levels),
        "SELECT 1 FROM " + "(".repeat(levels) + "t CROSS JOIN u" + ")".repeat(levels),
        "SELECT " + "NOT ".repeat(levels) + "true",
        "SELECT " + "lower(".repeat(levels) + "'a'" + ")".repeat(levels),
        "SELECT i" + " + i".repeat(levels) + " FROM t",
        "SELECT i" + "::text".repeat(levels) + " FROM t",
        "SELECT 1 FROM " + repeat(levels, ", ", n -> "u u" + n),
        "SELECT 1 FROM " + repeat(levels, " CROSS JOIN ", n -> "u u" + n),
        "SELECT " + repeat(levels, ", ", _ -> "(SELECT 1)"),
        "WITH c0 AS (SELECT 1), "
            + repeat(levels, ", ", n -> "c" + (n + 1) + " AS (TABLE c" + n + ")")
            + " TABLE c"
            + levels);
  }

  @Test
  void deepStatementsBindOrFailCleanly() {
    nested(45).forEach(fixture::bind);
    for (int levels : List.of(1001, 20_000)) {
      for (String sql : nested(levels)) {
        assertThat(fixture.error(sql).state()).isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
      }
    }
  }

  @Test
  void viewsCountAsLevels() {
    fixture.bind("CREATE VIEW v0 AS SELECT 1");
    IntFunction<String> over = n -> "SELECT * FROM (".repeat(100) + "TABLE v" + n + ")".repeat(100);
    IntStream.range(0, 9)
        .forEach(n -> fixture.bind("CREATE VIEW v" + (n + 1) + " AS " + over.apply(n)));
    assertThat(fixture.error(over.apply(9)).state()).isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
  }

  @Test
  void aHugeStatementIsRefused() {
    assertThat(fixture.error("SELECT 1" + " ".repeat(64 << 20)).state())
        .isEqualTo(SqlState.PROGRAM_LIMIT_EXCEEDED);
  }

  @Test
  void aStatementCannotDoubleAtEachLevel() {
    assertThat(
            fixture
                .error("SELECT " + "nullif(".repeat(60) + "i" + ", 1)".repeat(60) + " FROM t")
                .state())
        .isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
  }

  @Test
  void longListsAreFlat() {
    int count = 100_000;
    Plan insert =
        fixture.plan(
            "INSERT INTO u VALUES " + repeat(count, ",", n -> "(" + n + "," + n + ",'x')"));
    assertThat(((Plan.Values) insert.inputs().getFirst()).rows().size()).isEqualTo(count);
    Expr in = fixture.expr("n IN (" + repeat(count, ",", Integer::toString) + ")");
    assertThat(((Expr.InList) in).candidates().getLast())
        .isEqualTo(new Expr.Literal(SqlType.numeric(10, 2), new BigDecimal("99999.00")));
    Expr or = fixture.expr(repeat(5_000, " OR ", n -> "i = " + n));
    assertThat(((Expr.Or) or).terms().size()).isEqualTo(5_000);
    Plan union = fixture.plan(repeat(5_000, " UNION ALL ", n -> "SELECT " + n));
    assertThat(union.inputs().getFirst().inputs().size()).isEqualTo(5_000);
  }
}
