package io.sluice.bench;

import io.sluice.engine.function.JavaFunction;
import io.sluice.engine.function.JavaFunctions;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;

/// User functions against the same work written with built-ins. The cases share one JVM, so each
/// runs after other functions have been through the same code.
final class FunctionsWorkload implements Workload {
  /// In place of a statement, it has Sluice's process call [#register].
  static final String REGISTER = "{register functions}";

  interface Blend {
    double apply(long count, double value, boolean isHalved);
  }

  private final long rows;

  FunctionsWorkload(double scale) {
    rows = Math.round(20_000_000 * scale);
  }

  static void register(JavaFunctions functions) {
    List.of(
            JavaFunction.of("j_abs", LongUnaryOperator.class, Math::absExact),
            JavaFunction.of("j_mix", LongBinaryOperator.class, (a, b) -> a * 31 + b),
            JavaFunction.of("j_seventh", LongPredicate.class, a -> a % 7 == 0),
            JavaFunction.of("j_sqrt", DoubleUnaryOperator.class, Math::sqrt),
            JavaFunction.of("j_times", DoubleBinaryOperator.class, (a, b) -> a * b),
            JavaFunction.of("j_blend", Blend.class, (n, x, half) -> half ? x / 2 : x + (double) n),
            JavaFunction.of("j_upper", String.class, String.class, s -> s.toUpperCase(Locale.ROOT)))
        .forEach(function -> functions.register(function.immutable()));
  }

  @Override
  public List<String> tables(boolean isDistributed) {
    return List.of(
        """
        CREATE TABLE t AS
        SELECT i * 7919 %% 1000003 - 500000 AS a, i %% 977 AS b, (i * 31 %% 4099)::float8 AS x,
               i %% 3 = 0 AS flag, 'kind ' || (i %% 50)::text AS kind
        FROM generate_series(1::bigint, %s::bigint) AS s(i)
        """
            .formatted(rows));
  }

  @Override
  public List<String> sluiceSetup() {
    return List.of(
        REGISTER, "CREATE FUNCTION s_mix(a bigint, b bigint) RETURNS bigint RETURN a * 31 + b");
  }

  @Override
  public List<Case> cases() {
    return List.of(
        compare("long", "SELECT sum(%s) FROM t", "j_abs(a)", "abs(a)"),
        compare("two-longs", "SELECT sum(%s) FROM t", "j_mix(a, b)", "a * 31 + b"),
        compare("predicate", "SELECT count(*) FROM t WHERE %s", "j_seventh(a)", "a % 7 = 0"),
        compare("double", "SELECT sum(%s) FROM t", "j_sqrt(x)", "sqrt(x)"),
        compare("two-doubles", "SELECT sum(%s) FROM t", "j_times(x, x)", "x * x"),
        compare(
            "three-mixed",
            "SELECT sum(%s) FROM t",
            "j_blend(b, x, flag)",
            "CASE WHEN flag THEN x / 2 ELSE x + b END"),
        compare(
            "dictionary",
            "SELECT count(*) FROM t WHERE %s = 'KIND 7'",
            "j_upper(kind)",
            "upper(kind)"),
        compare("sql", "SELECT sum(%s) FROM t", "s_mix(a, b)", "a * 31 + b"));
  }

  private static Case compare(String name, String query, String call, String builtIn) {
    return Case.query(name, Step.of(query.replace("%s", call)))
        .against(Step.of(query.replace("%s", builtIn)));
  }
}
