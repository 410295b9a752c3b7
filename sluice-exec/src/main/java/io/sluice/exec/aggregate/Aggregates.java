package io.sluice.exec.aggregate;

import static io.sluice.data.type.TypeKind.ARRAY;
import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.BYTEA;
import static io.sluice.data.type.TypeKind.CHAR;
import static io.sluice.data.type.TypeKind.DATE;
import static io.sluice.data.type.TypeKind.DOUBLE;
import static io.sluice.data.type.TypeKind.ELEMENT;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.INTERVAL;
import static io.sluice.data.type.TypeKind.NUMERIC;
import static io.sluice.data.type.TypeKind.REAL;
import static io.sluice.data.type.TypeKind.SMALLINT;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.TIME;
import static io.sluice.data.type.TypeKind.TIMESTAMP;
import static io.sluice.data.type.TypeKind.TIMESTAMPTZ;
import static io.sluice.data.type.TypeKind.UNKNOWN;
import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.aggregate.FloatMoments.Sums;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/// Declares the aggregate functions, with PostgreSQL's result types.
public final class Aggregates {
  private record Declaration(Signature signature, Method method) {}

  /// From the arguments' types.
  private interface ResultType extends Function<List<SqlType>, SqlType> {}

  private static final Map<FunctionId, Declaration> DECLARATIONS = new LinkedHashMap<>();

  static {
    declareTotals();
    declareSpreads();
    declareRegressions();
    declareSequences();
    declareOrderedSets();
  }

  private static final List<Signature> SIGNATURES =
      DECLARATIONS.values().stream().map(Declaration::signature).toList();

  private Aggregates() {}

  public static List<Signature> signatures() {
    return SIGNATURES;
  }

  /// The columns in which a partial state moves between operators and nodes, if there is one.
  public static List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes) {
    return method(aggregate) instanceof Method.Folded folded
        ? folded.folds().stream().flatMap(fold -> fold.stateTypes(argumentTypes).stream()).toList()
        : List.of();
  }

  static Method method(FunctionId aggregate) {
    return requireNonNull(DECLARATIONS.get(aggregate), aggregate::toString).method();
  }

  static Method.Folded folded(FunctionId aggregate) {
    return (Method.Folded) method(aggregate);
  }

  private static void declareTotals() {
    plain("count", _ -> SqlType.BIGINT, totalOf(Fold.COUNT));
    plain("count", _ -> SqlType.BIGINT, totalOf(Fold.COUNT), UNKNOWN);
    Method average = new Method.Folded(List.of(Fold.SUM, Fold.COUNT), Totals::average);
    for (TypeKind kind : List.of(SMALLINT, INTEGER, BIGINT, NUMERIC, REAL, DOUBLE, INTERVAL)) {
      plain("sum", Aggregates::sumType, totalOf(Fold.SUM), kind);
      plain("avg", Aggregates::averageType, average, kind);
    }
    for (TypeKind kind :
        List.of(
            SMALLINT,
            INTEGER,
            BIGINT,
            NUMERIC,
            REAL,
            DOUBLE,
            TEXT,
            CHAR,
            BYTEA,
            ARRAY,
            TIME,
            DATE,
            TIMESTAMP,
            TIMESTAMPTZ,
            INTERVAL,
            TypeKind.OID)) {
      plain("min", List::getFirst, totalOf(Fold.MIN), kind);
      plain("max", List::getFirst, totalOf(Fold.MAX), kind);
    }
    // Any value would do. This one does not depend on how rows fall to threads.
    plain("any_value", List::getFirst, totalOf(Fold.MIN), UNKNOWN);
    plain("bool_and", List::getFirst, totalOf(Fold.MIN), BOOLEAN);
    plain("every", List::getFirst, totalOf(Fold.MIN), BOOLEAN);
    plain("bool_or", List::getFirst, totalOf(Fold.MAX), BOOLEAN);
    for (TypeKind kind : List.of(SMALLINT, INTEGER, BIGINT)) {
      plain("bit_and", List::getFirst, totalOf(Fold.BIT_AND), kind);
      plain("bit_or", List::getFirst, totalOf(Fold.BIT_OR), kind);
      plain("bit_xor", List::getFirst, totalOf(Fold.BIT_XOR), kind);
    }
    Formula estimate =
        (_, slots, task) ->
            states -> DistinctHashes.estimates(slots.getFirst().columnsOf(states), task.scratch());
    plain(
        "approx_count_distinct",
        _ -> SqlType.BIGINT,
        new Method.Folded(List.of(Fold.HASHES), estimate),
        UNKNOWN);
  }

  private static void declareSpreads() {
    spread("var_pop", new Spread(0, false));
    spread("var_samp", new Spread(1, false));
    spread("variance", new Spread(1, false));
    spread("stddev_pop", new Spread(0, true));
    spread("stddev_samp", new Spread(1, true));
    spread("stddev", new Spread(1, true));
  }

  private static void declareRegressions() {
    Predicate<Sums> always = _ -> true;
    Predicate<Sums> xVaries = s -> s.sxx() != 0;
    plain("regr_count", _ -> SqlType.BIGINT, totalOf(Fold.COUNT), DOUBLE, DOUBLE);
    regression("regr_avgx", always, s -> s.sx() / s.n());
    regression("regr_avgy", always, s -> s.sy() / s.n());
    regression("regr_sxx", always, Sums::sxx);
    regression("regr_syy", always, Sums::syy);
    regression("regr_sxy", always, Sums::sxy);
    regression("regr_slope", xVaries, s -> s.sxy() / s.sxx());
    regression("regr_intercept", xVaries, s -> (s.sy() - s.sx() * s.sxy() / s.sxx()) / s.n());
    regression("regr_r2", xVaries, s -> s.syy() == 0 ? 1 : s.sxy() * s.sxy() / (s.sxx() * s.syy()));
    regression("covar_pop", always, s -> s.sxy() / s.n());
    regression("covar_samp", s -> s.n() > 1, s -> s.sxy() / (s.n() - 1));
    regression("corr", xVaries.and(s -> s.syy() != 0), s -> s.sxy() / Math.sqrt(s.sxx() * s.syy()));
  }

  private static void declareSequences() {
    for (TypeKind kind : List.of(TEXT, BYTEA)) {
      sequence("string_agg", List::getFirst, new Method.Collected(Lists::joined, 0), kind, kind);
    }
    for (TypeKind kind : List.of(ELEMENT, ARRAY)) {
      sequence("array_agg", Lists::arrayType, new Method.Collected(Lists::array, null), kind);
    }
    Method array = new Method.Collected(Lists::jsonArray, null);
    sequence("json_agg", _ -> SqlType.JSON, array, UNKNOWN);
    sequence("jsonb_agg", _ -> SqlType.JSONB, array, UNKNOWN);
    sequence(Lists.JSON_OF_ROWS, _ -> SqlType.JSON, array, UNKNOWN);
    Method object = new Method.Collected(Lists::jsonObject, null);
    sequence("json_object_agg", _ -> SqlType.JSON, object, UNKNOWN, UNKNOWN);
    sequence("jsonb_object_agg", _ -> SqlType.JSONB, object, UNKNOWN, UNKNOWN);
  }

  private static void declareOrderedSets() {
    Method continuous = new Method.Collected(Percentile.CONTINUOUS, 1);
    for (TypeKind kind : List.of(DOUBLE, INTERVAL)) {
      orderedSet("percentile_cont", List::getLast, continuous, DOUBLE, kind);
      orderedSet("percentile_cont", Percentile::arrayType, continuous, ARRAY, kind);
    }
    Method discrete = new Method.Collected(Percentile.DISCRETE, 1);
    orderedSet("percentile_disc", List::getLast, discrete, DOUBLE, UNKNOWN);
    orderedSet("percentile_disc", Percentile::arrayType, discrete, ARRAY, UNKNOWN);
    orderedSet("mode", List::getLast, new Method.Collected(Mode::new, 0), UNKNOWN);
    for (HypotheticalRank rank : HypotheticalRank.values()) {
      String name = rank.name().toLowerCase(Locale.ROOT);
      Method method = new Method.Collected(rank, null);
      declare(FunctionKind.ORDERED_SET, true, name, _ -> rank.resultType(), method, UNKNOWN);
    }
  }

  private static Method totalOf(Fold fold) {
    return new Method.Folded(List.of(fold), Totals::total);
  }

  private static void spread(String name, Spread spread) {
    for (TypeKind kind : List.of(SMALLINT, INTEGER, BIGINT, NUMERIC)) {
      plain(name, _ -> SqlType.NUMERIC, spread.exactly(), kind);
    }
    for (TypeKind kind : List.of(REAL, DOUBLE)) {
      plain(name, _ -> SqlType.DOUBLE, spread.ofFloats(), kind);
    }
  }

  private static void regression(
      String name, Predicate<Sums> isDefined, ToDoubleFunction<Sums> value) {
    plain(name, _ -> SqlType.DOUBLE, FloatStatistic.method(isDefined, value), DOUBLE, DOUBLE);
  }

  private static void plain(String name, ResultType type, Method method, TypeKind... parameters) {
    declare(FunctionKind.AGGREGATE, false, name, type, method, parameters);
  }

  private static void sequence(
      String name, ResultType type, Method method, TypeKind... parameters) {
    declare(FunctionKind.SEQUENCE_AGGREGATE, false, name, type, method, parameters);
  }

  private static void orderedSet(
      String name, ResultType type, Method method, TypeKind... parameters) {
    declare(FunctionKind.ORDERED_SET, false, name, type, method, parameters);
  }

  private static void declare(
      FunctionKind kind,
      boolean isVariadic,
      String name,
      ResultType type,
      Method method,
      TypeKind... parameters) {
    FunctionId id = new FunctionId(name, List.of(parameters));
    Signature signature =
        new Signature(
            id,
            kind,
            isVariadic,
            Volatility.IMMUTABLE,
            arguments -> type.apply(arguments.stream().map(Expr::type).toList()));
    DECLARATIONS.put(id, new Declaration(signature, method));
  }

  private static SqlType sumType(List<SqlType> arguments) {
    return switch (arguments.getFirst().kind()) {
      case SMALLINT, INTEGER -> SqlType.BIGINT;
      case REAL -> SqlType.REAL;
      default -> Fold.SUM.stateTypes(arguments).getFirst();
    };
  }

  private static SqlType averageType(List<SqlType> arguments) {
    return SqlType.of(Fold.SUM.stateTypes(arguments).getFirst().kind());
  }
}
