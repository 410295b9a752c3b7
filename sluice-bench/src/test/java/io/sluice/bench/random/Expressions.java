package io.sluice.bench.random;

import static io.sluice.bench.random.Kind.BOOL;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Random expressions that fail for no input, and have one right value. So any error is a
/// difference, whatever rows an engine chooses to compute.
final class Expressions {
  /// In a form, `<INT>` is any expression of that kind, `<*>` one of the form's own kind, and `<?>`
  /// one of a kind that is chosen once.
  private static final Pattern HOLE = Pattern.compile("<([A-Z]+|[*?])>");

  private static final List<String> ANY_KIND =
      List.of(
          "CASE WHEN <BOOL> THEN <*> ELSE <*> END",
          "CASE <?> WHEN <?> THEN <*> WHEN <?> THEN <*> END",
          "coalesce(<*>, <*>)",
          "nullif(<*>, <*>)",
          "greatest(<*>, <*>)",
          "least(<*>, <*>, <*>)");

  private static final Map<Kind, List<String>> FORMS =
      Map.of(
          Kind.INT,
          List.of(
              "(<INT> % 1000 + <INT> % 7)",
              "(<INT> % 100 * (<INT> % 100))",
              "(<INT> / 2)",
              "(<INT> % 3)",
              "(<INT> & <INT>)",
              "(<INT> / 2 / nullif(<INT>, 0))",
              "abs(<INT> / 2)",
              "(<BIG> % 5)::integer",
              "length(<TEXT>)",
              "strpos(<TEXT>, <TEXT>)",
              "(<DATE> - <DATE>)",
              "extract(month FROM <DATE>)::integer",
              "<BOOL>::integer",
              "cardinality(<INTS>)",
              "(<INTS>)[<INT> % 4]",
              "sign(<NUM>)::integer"),
          Kind.BIG,
          List.of(
              "<INT>::bigint",
              "(<INT>::bigint * <INT>)",
              "(<INT>::bigint - <INT>)",
              "(<BIG> / 2 + <INT>)",
              "(<BIG> % 10)"),
          Kind.NUM,
          List.of(
              "<BIG>::numeric",
              "(<NUM> + <NUM>)",
              "(<NUM> - <INT>)",
              "(- <NUM>)",
              "(<INT> * 0.25)",
              "round(<NUM>)",
              "trunc(<NUM>, 1)",
              "round(<INT>::numeric / nullif(<INT> % 10, 0), 3)",
              "(<NUM> % 3)",
              "(<NUM> % 1000)::numeric(8,1)"),
          Kind.FLOAT,
          List.of(
              "<INT>::float8",
              "<BIG>::float8",
              "(- <FLOAT>)",
              "abs(<FLOAT>)",
              "(<FLOAT> + 1)",
              "floor(<FLOAT>)"),
          Kind.TEXT,
          List.of(
              "(<TEXT> || <TEXT>)",
              "upper(<TEXT>)",
              "left(<TEXT>, <INT> % 4)",
              "substr(<TEXT>, <INT> % 3, 2)",
              "concat(<INT>, <TEXT>)",
              "<INT>::text",
              "trim(<TEXT>)",
              "replace(<TEXT>, 'a', <TEXT>)",
              "to_char(<DATE>, 'YYYY-Q')",
              "array_to_string(<INTS>, '-', '*')",
              "regexp_replace(<TEXT>, '[ab]+', '.', 'g')",
              "<TEXT>::char(2)::text"),
          BOOL,
          List.of(
              "(<?> = <?>)",
              "(<?> = <?>)",
              "(<?> < <?>)",
              "(<?> >= <?>)",
              "(<?> <> <?>)",
              "(<INT> = <BIG>)",
              "(<INT> <= <NUM>)",
              "(<BIG> = <NUM>)",
              "(<INT> > <FLOAT>)",
              "(<?> IS NULL)",
              "(<?> IS NOT NULL)",
              "(<?> IS NOT DISTINCT FROM <?>)",
              "(<?> IS DISTINCT FROM <?>)",
              "(<?> BETWEEN <?> AND <?>)",
              "(<?> IN (<?>, <?>))",
              "(<?> NOT IN (<?>, <?>, <?>))",
              "(<BOOL> AND <BOOL>)",
              "(<BOOL> AND <BOOL>)",
              "(<BOOL> OR <BOOL>)",
              "(<BOOL> OR <BOOL>)",
              "(NOT <BOOL>)",
              "(<BOOL> IS NOT TRUE)",
              "(<TEXT> LIKE 'a%')",
              "(<TEXT> ~* '^a.?$')",
              "((<INT>, <?>) < (<INT>, <?>))",
              "(<INT> = ANY (<INTS>::integer[]))",
              "(<INT> < ALL (<INTS>::integer[]))",
              "(<INTS> && <INTS>)"),
          Kind.DATE,
          List.of(
              "(<DATE> + <INT> % 40)",
              "(<DATE> + interval '1 month')::date",
              "date_trunc('quarter', <DATE>::timestamp)::date"),
          Kind.INTS,
          List.of(
              "ARRAY[<INT>, <INT>]",
              "(<INTS> || <INTS>)",
              "array_remove(<INTS>, <INT>)",
              "(<INTS>)[1:2]"));

  /// Those that give the same result in whatever order they see their rows.
  private static final Map<Kind, List<String>> AGGREGATES =
      Map.of(
          Kind.INT,
          List.of("min(<INT>)", "max(<INT>)", "bit_or(<INT>)"),
          Kind.BIG,
          List.of("count(*)", "count(*)", "count(<?>)", "sum(<INT>)", "sum(<INT>)", "max(<BIG>)"),
          Kind.NUM,
          List.of("sum(<BIG>)", "sum(<NUM>)", "min(<NUM>)"),
          Kind.FLOAT,
          List.of("min(<FLOAT>)", "max(<FLOAT>)", "sum((<INT> % 1000)::float8)"),
          Kind.TEXT,
          List.of("min(<TEXT>)", "max(<TEXT>)"),
          BOOL,
          List.of("bool_and(<BOOL>)", "bool_or(<BOOL>)"),
          Kind.DATE,
          List.of("min(<DATE>)", "max(<DATE>)"),
          Kind.INTS,
          List.of("min(<INTS>)", "max(<INTS>)"));

  private static final long MAX_RUNS_OF_SUBQUERY = 400;

  private final Dice dice;
  private final Queries queries;

  Expressions(Dice dice, Queries queries) {
    this.dice = dice;
    this.queries = queries;
  }

  Term any(Kind kind, Scope scope) {
    return new Term(of(kind, scope, dice.below(3)), kind);
  }

  String condition(Scope scope) {
    return of(BOOL, scope, 1 + dice.below(2));
  }

  /// A column of the kind, if there is one.
  String column(Kind kind, List<Term> columns) {
    List<Term> fitting = columns.stream().filter(column -> column.kind() == kind).toList();
    return fitting.isEmpty() ? kind.literal(dice, 0.1) : dice.pick(fitting).sql();
  }

  Term aggregate(Kind kind, Scope scope) {
    Scope local = scope.local();
    String filter = filter(local);
    if (dice.chance(0.75)) {
      String call = fill(dice.pick(AGGREGATES.get(kind)), kind, local, 1);
      return new Term(
          (dice.chance(0.25) && !call.contains("(*)")
                  ? call.replaceFirst("\\(", "(DISTINCT ")
                  : call)
              + filter,
          kind);
    }
    String value = of(kind == Kind.INTS ? Kind.INT : kind, local, 1);
    String order = "ORDER BY " + value + dice.direction();
    String arguments = dice.pick("", "DISTINCT ") + value;
    return new Term(
        switch (kind) {
          case TEXT -> "left(string_agg(%s, ',' %s)%s, 50)".formatted(arguments, order, filter);
          case INTS -> "(array_agg(%s %s)%s)[1:5]".formatted(arguments, order, filter);
          case NUM ->
              "round(%s(%s %% 1000)%s, 3)"
                  .formatted(dice.pick("avg", "var_pop", "stddev_samp"), value, filter);
          default ->
              "%s WITHIN GROUP (%s)%s"
                  .formatted(dice.pick("mode()", "percentile_disc(0.3)"), order, filter);
        },
        kind);
  }

  /// Where the order among peers would show, the window is ordered by all columns, so that only
  /// equal rows tie.
  Term window(Kind kind, Scope scope) {
    Scope local = scope.local();
    String partition =
        dice.chance(0.6)
            ? "PARTITION BY " + Term.list(dice.some(2, () -> dice.pick(scope.own())))
            : "";
    String total =
        scope.own().stream()
            .map(column -> column.sql() + dice.direction())
            .collect(Collectors.joining(", ", " ORDER BY ", ""));
    String byKey = " ORDER BY " + dice.pick(scope.own()).sql() + dice.direction();
    String aggregate = fill(dice.pick(AGGREGATES.get(kind)), kind, local, 1) + filter(local);
    String value = of(kind, local, 1);
    String ranking =
        switch (kind) {
          case BIG -> dice.pick("rank()", "dense_rank()");
          case FLOAT -> dice.pick("percent_rank()", "cume_dist()");
          default -> aggregate;
        };
    String byPlace =
        switch (kind) {
          case BIG -> "row_number()";
          case INT -> "ntile(3)";
          default -> "lag(" + value + ")";
        };
    List<String> callAndWindow =
        switch (dice.below(8)) {
          case 0 -> List.of(aggregate, "");
          case 1 -> List.of(ranking, byKey);
          case 2 -> List.of(aggregate, byKey + frame("GROUPS"));
          case 3 ->
              List.of(
                  aggregate,
                  " ORDER BY "
                      + column(
                          dice.pick(List.of(Kind.INT, Kind.BIG, Kind.NUM, Kind.FLOAT)), scope.own())
                      + dice.direction()
                      + frame("RANGE"));
          case 4 -> List.of(aggregate, total + frame("ROWS"));
          case 5 -> List.of(byPlace, total);
          case 6 ->
              List.of(
                  "%s(%s, %d, %s)"
                      .formatted(
                          dice.pick("lag", "lead"), value, dice.below(4) - 1, of(kind, local, 0)),
                  total);
          default ->
              List.of(
                  dice.pick("first_value(@)", "last_value(@)", "nth_value(@, 2)")
                      .replace("@", value),
                  total + frame(dice.pick("ROWS", "GROUPS")));
        };
    return new Term(
        "%s OVER (%s%s)".formatted(callAndWindow.getFirst(), partition, callAndWindow.getLast()),
        kind);
  }

  private String frame(String unit) {
    List<String> bounds =
        List.of(
            "UNBOUNDED PRECEDING",
            "%d PRECEDING",
            "CURRENT ROW",
            "%d FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int start = dice.below(4);
    int end = Math.max(start + dice.below(5 - start), 1);
    return " %s BETWEEN %s AND %s%s"
        .formatted(
            unit,
            bounds.get(start).formatted(dice.below(3)),
            bounds.get(end).formatted(dice.below(3)),
            dice.pick("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"));
  }

  private String filter(Scope local) {
    return dice.chance(0.2) ? " FILTER (WHERE " + condition(local) + ")" : "";
  }

  private String of(Kind kind, Scope scope, int depth) {
    if (depth == 0) {
      boolean isOuter = !scope.outer().isEmpty() && dice.chance(0.3);
      return dice.chance(0.15)
          ? kind.literal(dice, 0.1)
          : column(kind, isOuter ? scope.outer() : scope.own());
    }
    if (scope.depth() > 0
        && scope.runs() <= MAX_RUNS_OF_SUBQUERY
        && dice.chance(kind == BOOL ? 0.3 : 0.15)) {
      return subquery(kind, scope);
    }
    return fill(
        dice.pick(dice.chance(kind == BOOL ? 0.05 : 0.3) ? ANY_KIND : FORMS.get(kind)),
        kind,
        scope,
        depth);
  }

  private String fill(String form, Kind own, Scope scope, int depth) {
    Kind shared = scope.own().isEmpty() ? dice.kind() : dice.pick(scope.own()).kind();
    return HOLE.matcher(form)
        .replaceAll(
            hole -> {
              Kind kind =
                  switch (hole.group(1)) {
                    case "*" -> own;
                    case "?" -> shared;
                    default -> Kind.valueOf(hole.group(1));
                  };
              return Matcher.quoteReplacement(
                  "(" + of(kind, scope, kind == BOOL ? depth - 1 : dice.below(depth)) + ")");
            });
  }

  private String subquery(Kind kind, Scope scope) {
    if (kind != BOOL || dice.chance(0.1)) {
      return queries.oneValue(kind, scope.inner());
    }
    List<Kind> kinds = dice.some(dice.chance(0.7) ? 1 : 2, dice::kind);
    String query = queries.of(kinds, scope.inner()).sql();
    String values =
        Term.list(kinds.stream().map(each -> new Term(of(each, scope, 0), each)).toList());
    return switch (dice.below(4)) {
      case 0, 1 -> "(%sEXISTS %s)".formatted(dice.pick("", "NOT "), query);
      case 2 -> "((%s) %s %s)".formatted(values, dice.pick("IN", "NOT IN"), query);
      default ->
          "((%s) %s %s %s)"
              .formatted(values, dice.pick("=", "<>", "<", ">="), dice.pick("ANY", "ALL"), query);
    };
  }
}
