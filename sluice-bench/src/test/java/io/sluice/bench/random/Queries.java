package io.sluice.bench.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Random queries, each in parentheses, that have one right set of rows.
final class Queries {
  private static final long MAX_WORK = 6000;

  private final Dice dice;
  private final Expressions expressions;

  Queries(Dice dice) {
    this.dice = dice;
    expressions = new Expressions(dice, this);
  }

  Source of(List<Kind> kinds, Scope scope) {
    Scope below =
        new Scope(List.of(), scope.outer(), scope.tables(), scope.depth() - 1, scope.runs());
    return switch (dice.below(scope.depth() > 0 ? 20 : 14)) {
      case 0, 1, 2, 3 -> grouped(kinds, scope, dice.chance(0.75));
      case 4, 5 -> windowed(kinds, scope);
      case 6 -> distinctOn(kinds, scope);
      case 7, 8 -> limited(plain(kinds, scope));
      case 14, 15, 16 -> combined(of(kinds, below), of(kinds, below));
      case 17, 18 -> with(kinds, below);
      case 19 -> recursive(kinds, below);
      default -> plain(kinds, scope);
    };
  }

  /// One operation on every row of a table, which may overflow or divide by zero.
  Source fallible(List<Source> tables) {
    Source table = dice.pick(tables).aliased("", dice);
    // Columns only, since PostgreSQL fails for a constant even where there are no rows.
    List<Term> numbers =
        table.columns().stream()
            .filter(column -> column.kind().compareTo(Kind.FLOAT) <= 0)
            .toList();
    Supplier<String> number = () -> dice.pick(numbers).sql();
    String value =
        switch (dice.below(5)) {
          case 0 ->
              "(%s)::%s"
                  .formatted(number.get(), dice.pick("smallint", "integer", "bigint", "real"));
          case 1 -> dice.pick("- ", "@ ") + number.get();
          case 2 ->
              expressions.column(Kind.DATE, table.columns())
                  + dice.pick(" + ", " - ")
                  + expressions.column(Kind.INT, table.columns());
          default -> number.get() + dice.pick(" + ", " - ", " * ", " / ") + number.get();
        };
    return new Source(
        "(SELECT %s FROM %s)".formatted(value, table.sql()),
        List.of(new Term(value, Kind.NUM)),
        table.rows());
  }

  String oneValue(Kind kind, Scope scope) {
    return dice.chance(0.65)
        ? grouped(List.of(kind), scope, false).sql()
        : "(%s%s LIMIT 1)".formatted(plain(List.of(kind), scope).sql(), orderByAll(1));
  }

  String orderByAll(int width) {
    return IntStream.rangeClosed(1, width)
        .mapToObj(i -> i + dice.direction())
        .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  private Source plain(List<Kind> kinds, Scope scope) {
    Source from = filtered(scope);
    Scope inside = scope.with(from.columns(), from.rows());
    return select(
        dice.chance(0.15) ? "DISTINCT " : "",
        kinds,
        kind -> expressions.any(kind, inside),
        from,
        "");
  }

  private Source grouped(List<Kind> kinds, Scope scope, boolean hasKeys) {
    Source from = filtered(scope);
    Scope inside = scope.with(from.columns(), from.rows());
    List<Term> keys = hasKeys ? dice.some(3, () -> dice.pick(from.columns())) : List.of();
    String list = Term.list(keys);
    String sets =
        dice.pick("@", "@", "@", "ROLLUP (@)", "CUBE (@)", "GROUPING SETS ((@), (), (@))");
    List<Term> values = new ArrayList<>(keys);
    kinds.forEach(kind -> values.add(expressions.aggregate(kind, inside)));
    if (hasKeys && sets.length() > 1) {
      values.add(new Term("grouping(" + list + ")", Kind.INT));
    }
    Scope after = new Scope(values, scope.outer(), scope.tables(), 0, scope.runs());
    String ending = hasKeys ? " GROUP BY " + sets.replace("@", list) : "";
    // Without an aggregate in it, the select list would not make one group.
    String having = dice.chance(0.25) ? expressions.condition(after) + " AND " : "";
    Source rows =
        new Source(
            from.sql(), from.columns(), hasKeys ? from.rows() * (sets.length() > 1 ? 4 : 1) : 1);
    boolean needsHaving = !having.isEmpty() || !hasKeys && dice.chance(0.3);
    Iterator<Term> aggregates = values.listIterator(keys.size());
    return select(
        "",
        kinds,
        kind -> hasKeys || needsHaving ? expressions.any(kind, after) : aggregates.next(),
        rows,
        ending + (needsHaving ? " HAVING " + having + "count(*) >= 0" : ""));
  }

  private Source windowed(List<Kind> kinds, Scope scope) {
    Source from = filtered(scope);
    Scope inside = scope.with(from.columns(), from.rows());
    // Two windows could order equal rows differently, so that only one may depend on their order.
    int windowed = dice.below(kinds.size());
    AtomicInteger position = new AtomicInteger();
    return select(
        "",
        kinds,
        kind ->
            position.getAndIncrement() == windowed
                ? expressions.window(kind, inside)
                : expressions.any(kind, inside),
        from,
        "");
  }

  private Source distinctOn(List<Kind> kinds, Scope scope) {
    Source from = filtered(scope);
    String key = dice.pick(from.columns()).sql();
    Scope inside = scope.with(from.columns(), from.rows());
    return select(
        "DISTINCT ON (" + key + ") ",
        kinds,
        kind -> expressions.any(kind, inside),
        from,
        " ORDER BY " + key + dice.direction() + ", " + Term.list(from.columns()));
  }

  private Source limited(Source query) {
    String ending =
        dice.chance(0.25)
            ? " ORDER BY 1%s FETCH FIRST %d ROWS WITH TIES"
                .formatted(dice.direction(), dice.below(4))
            : orderByAll(query.columns().size())
                + " LIMIT "
                + dice.below(6)
                + dice.pick("", " OFFSET 1", " OFFSET 3");
    return new Source("(" + query.sql() + ending + ")", query.columns(), query.rows());
  }

  private Source combined(Source left, Source right) {
    String operator = dice.pick("UNION", "UNION", "INTERSECT", "EXCEPT") + dice.pick(" ", " ALL ");
    return new Source(
        "(" + left.sql() + " " + operator + right.sql() + ")",
        left.columns(),
        left.rows() + right.rows());
  }

  private Source with(List<Kind> kinds, Scope scope) {
    Source definition = of(dice.some(3, dice::kind), scope);
    String name = dice.newName("w");
    return reading(
        "WITH %s AS %s%s"
            .formatted(name, dice.pick("", "MATERIALIZED ", "NOT MATERIALIZED "), definition.sql()),
        new Source(name, definition.columns(), definition.rows()),
        kinds,
        scope);
  }

  private Source recursive(List<Kind> kinds, Scope scope) {
    String name = dice.newName("w");
    Kind kind = dice.kind();
    Source seed = of(List.of(kind), scope);
    Source table =
        dice.pick(scope.tables().stream().filter(each -> each.rows() <= 4).toList())
            .aliased("", dice);
    List<Term> columns = new ArrayList<>(table.columns());
    Collections.addAll(columns, new Term(name + ".v", kind), new Term(name + ".n", Kind.INT));
    Scope step =
        new Scope(
            columns, scope.outer(), scope.tables(), dice.below(2), scope.runs() * seed.rows() * 4);
    String type = kind == Kind.NUM ? "numeric" : kind.sql;
    return reading(
        "WITH RECURSIVE %s (v, n) AS (SELECT v::%s, 0 FROM %s s (v) UNION %s SELECT (%s)::%s, n + 1 FROM %s %s JOIN %s ON %s WHERE n < 2)"
            .formatted(
                name,
                type,
                seed.sql(),
                dice.pick("", "ALL"),
                expressions.any(kind, step).sql(),
                type,
                name,
                dice.pick("", "LEFT"),
                table.sql(),
                expressions.condition(step)),
        new Source(name, columns.subList(columns.size() - 2, columns.size()), seed.rows() * 10),
        kinds,
        scope);
  }

  private Source reading(String clause, Source cte, List<Kind> kinds, Scope scope) {
    Source body = of(kinds, scope.withTable(cte));
    return new Source(
        "(%s SELECT * FROM %s b)".formatted(clause, body.sql()), body.columns(), body.rows());
  }

  private static Source select(
      String quantifier,
      List<Kind> kinds,
      Function<Kind, Term> output,
      Source from,
      String ending) {
    List<Term> outputs = kinds.stream().map(output).toList();
    return new Source(
        "(SELECT %s%s FROM %s%s)".formatted(quantifier, Term.list(outputs), from.sql(), ending),
        outputs,
        from.rows());
  }

  /// A FROM clause, perhaps with WHERE.
  private Source filtered(Scope scope) {
    Source from = item(scope, List.of(), 1);
    for (int joins = dice.pick(List.of(0, 0, 0, 1, 1, 2, 3));
        joins > 0 && from.rows() * scope.runs() < MAX_WORK;
        joins--) {
      from = joined(from, scope);
    }
    List<String> conditions = new ArrayList<>();
    if (!scope.outer().isEmpty() && dice.chance(0.6)) {
      conditions.add(comparison(from.columns(), scope.outer()));
    }
    if (dice.chance(0.4)) {
      conditions.add(expressions.condition(scope.with(from.columns(), from.rows())));
    }
    String where =
        conditions.isEmpty()
            ? ""
            : " WHERE " + String.join(dice.pick(" AND ", " AND ", " OR "), conditions);
    return new Source(from.sql() + where, from.columns(), from.rows());
  }

  private Source joined(Source left, Scope scope) {
    String kind = dice.pick("", "", "", "LEFT", "LEFT", "RIGHT", "FULL");
    boolean isLateral = (kind.isEmpty() || kind.equals("LEFT")) && dice.chance(0.3);
    Source right = item(scope, isLateral ? left.columns() : List.of(), left.rows());
    List<Term> columns = new ArrayList<>(left.columns());
    columns.addAll(right.columns());
    long rows = Math.max(left.rows(), 1) * Math.max(right.rows(), 1);
    String keys = comparison(left.columns(), right.columns());
    String other = expressions.condition(scope.with(columns, rows));
    String condition =
        dice.pick(keys, keys, keys, keys + " AND " + other, keys + " AND " + other, other, "true");
    return new Source(
        "%s %s JOIN %s ON %s".formatted(left.sql(), kind, right.sql(), condition), columns, rows);
  }

  private String comparison(List<Term> left, List<Term> right) {
    List<Term> shared =
        left.stream()
            .filter(one -> right.stream().anyMatch(other -> other.kind() == one.kind()))
            .toList();
    Term one = dice.pick(shared.isEmpty() ? left : shared);
    return "(%s %s %s)"
        .formatted(
            one.sql(),
            dice.pick("=", "=", "=", "=", "=", "<", "<>", "IS NOT DISTINCT FROM"),
            expressions.column(one.kind(), right));
  }

  private Source item(Scope scope, List<Term> lateral, long rowsToTheLeft) {
    String prefix = lateral.isEmpty() ? "" : "LATERAL ";
    Scope beside = scope.with(lateral, rowsToTheLeft);
    Scope shallow = new Scope(lateral, scope.outer(), scope.tables(), 0, beside.runs());
    if (dice.chance(lateral.isEmpty() ? 0.04 : 0.3)) {
      String call =
          dice.chance(0.5)
              ? "unnest(" + expressions.any(Kind.INTS, shallow).sql() + ")"
              : "generate_series(1, (" + expressions.any(Kind.INT, shallow).sql() + ") % 4)";
      return new Source(
              call + " WITH ORDINALITY", List.of(new Term("", Kind.INT), new Term("", Kind.BIG)), 4)
          .aliased(prefix, dice);
    }
    if (dice.chance(0.05)) {
      List<Kind> kinds = dice.some(2, dice::kind);
      List<List<Term>> rows =
          dice.some(3, () -> kinds.stream().map(kind -> expressions.any(kind, shallow)).toList());
      String sql =
          rows.stream().map(Term::list).collect(Collectors.joining("), (", "(VALUES (", "))"));
      return new Source(sql, rows.getFirst(), rows.size()).aliased(prefix, dice);
    }
    if (scope.depth() > 0 && (!lateral.isEmpty() || dice.chance(0.3))) {
      return of(dice.some(3, dice::kind), beside.inner()).aliased(prefix, dice);
    }
    List<Source> affordable =
        scope.tables().stream()
            .filter(table -> table.rows() <= 1 || table.rows() * beside.runs() <= MAX_WORK)
            .toList();
    // The later tables are the larger, and give fewer empty results.
    int least = dice.below(affordable.size());
    return affordable.get(Math.max(least, dice.below(affordable.size()))).aliased("", dice);
  }
}
