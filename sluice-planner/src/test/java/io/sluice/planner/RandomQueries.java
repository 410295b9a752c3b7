package io.sluice.planner;

import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// Writes queries over the tables `t0` to `t3` whose answer, as a multiset, SQL fixes.
final class RandomQueries {
  private final Random random;
  private final List<String> relations = new ArrayList<>(List.of("t0", "t1", "t2", "t3"));
  private int aliases;

  RandomQueries(Random random) {
    this.random = random;
  }

  String statement() {
    return query(2, List.of());
  }

  /// Has the columns `a`, `b` and `c`, and may read those of the outer relations.
  private String query(int depth, List<String> outer) {
    if (oneIn(6)) {
      String name = "w" + aliases++;
      String with =
          "WITH "
              + name
              + " AS "
              + pick("", "MATERIALIZED ", "NOT MATERIALIZED ")
              + "("
              + select(Math.max(0, depth - 1), outer)
              + ") ";
      relations.addAll(List.of(name, name, name));
      String body = select(depth, outer);
      relations.removeIf(name::equals);
      return with + body;
    }
    return select(depth, outer);
  }

  private String select(int depth, List<String> outer) {
    List<String> own = new ArrayList<>();
    String relations = from(depth, own, outer);
    List<String> scope = Nodes.concat(outer, own);
    String from = " FROM " + relations + (oneIn(4) ? "" : " WHERE " + predicate(depth, scope));
    String key = column(own);
    return switch (random.nextInt(14)) {
      case 0, 1 ->
          "SELECT %s a, %s b, %s c%s GROUP BY 1%s"
              .formatted(
                  key,
                  aggregate(own, scope),
                  aggregate(own, scope),
                  from,
                  oneIn(3)
                      ? " HAVING " + aggregate(own, scope) + " > " + value(depth - 1, outer)
                      : "");
      case 2 ->
          "SELECT %s a, %s b, %s c%s"
              .formatted(aggregate(own, scope), aggregate(own, scope), aggregate(own, scope), from);
      case 3 ->
          "SELECT %s a, %s b, 1 c%s UNION ALL SELECT * FROM t0"
              .formatted(key, value(0, scope), from);
      case 4 ->
          "SELECT %s%s a, %s b, %s c%s ORDER BY 1, 2 DESC, 3%s"
              .formatted(
                  pick("", "DISTINCT "),
                  key,
                  column(scope),
                  value(0, scope),
                  from,
                  pick("", " LIMIT 3", " LIMIT 2 OFFSET 1"));
      case 5 ->
          "SELECT * FROM (VALUES (%s, 1, 2), (%s, %s, 0)) v(a, b, c)"
              .formatted(value(0, outer), value(depth, outer), column(outer));
      case 6 ->
          "SELECT %s a, %s b, %s c%s GROUP BY %s"
              .formatted(
                  key,
                  column(own),
                  aggregate(own, scope),
                  from,
                  pick("ROLLUP (1, 2)", "CUBE (1, 2)", "GROUPING SETS ((1), (2), (1), ())"));
      case 7 ->
          "SELECT %s a, %s b, (%s OVER (%s ORDER BY %s))::integer c%s"
              .formatted(
                  key,
                  column(scope),
                  pick("rank()", "sum(" + column(scope) + ")"),
                  pick("", "PARTITION BY " + key),
                  column(scope),
                  from);
      case 8 ->
          "SELECT %s a, %s b, 1 c%s %s SELECT a, %s, 1 FROM t1"
              .formatted(
                  key,
                  value(0, scope),
                  from,
                  pick("UNION", "INTERSECT", "EXCEPT"),
                  value(0, outer));
      case 9 -> {
        String name = "r" + aliases++;
        yield "SELECT * FROM (WITH RECURSIVE %s(a, b, c) AS (SELECT %s, %s, 0%s UNION %s SELECT t.b, %1$s.b, %1$s.c + 1 FROM t2 t JOIN %1$s ON t.a = %1$s.a WHERE %1$s.c < 2 AND %s) TABLE %1$s) q"
            .formatted(
                name,
                key,
                column(scope),
                from,
                pick("", "ALL"),
                predicate(Math.min(depth, 1), Nodes.concat(outer, List.of(name))));
      }
      default ->
          "SELECT %s a, %s b, %s c%s"
              .formatted(key, value(depth, scope), value(depth, scope), from);
    };
  }

  private String from(int depth, List<String> own, List<String> outer) {
    StringBuilder from = new StringBuilder(relation(depth, own, outer));
    for (int joins = random.nextInt(depth + 2); joins > 0; joins--) {
      String known = column(own);
      String kind =
          pick(
              " JOIN ",
              " JOIN ",
              " JOIN ",
              " LEFT JOIN ",
              " LEFT JOIN ",
              " RIGHT JOIN ",
              " FULL JOIN ");
      boolean isLateral =
          depth > 0 && !kind.contains("RIGHT") && !kind.contains("FULL") && oneIn(4);
      String relation =
          isLateral
              ? named("LATERAL (" + query(depth - 1, Nodes.concat(outer, own)) + ")", own)
              : relation(depth, own, outer);
      String link = known + " = " + column(List.of(own.getLast()));
      List<String> scope = Nodes.concat(outer, own);
      from.append(kind)
          .append(relation)
          .append(" ON ")
          .append(
              oneIn(6)
                  ? predicate(depth - 1, scope)
                  : oneIn(3) ? link + " AND " + predicate(0, scope) : link);
    }
    return from.toString();
  }

  private String relation(int depth, List<String> own, List<String> outer) {
    String source =
        depth > 0 && oneIn(4)
            ? "(" + query(depth - 1, outer) + ")"
            : relations.get(random.nextInt(relations.size()));
    return named(source, own);
  }

  private String named(String source, List<String> own) {
    own.add("x" + aliases++);
    return source + " " + own.getLast();
  }

  private String predicate(int depth, List<String> scope) {
    return switch (random.nextInt(depth > 0 ? 17 : 10)) {
      case 0, 1 -> "(" + predicate(depth, scope) + " AND " + predicate(0, scope) + ")";
      case 2 -> "(" + predicate(depth, scope) + " OR " + predicate(0, scope) + ")";
      case 3 -> "NOT (" + predicate(depth, scope) + ")";
      case 4 -> column(scope) + pick(" IS NULL", " IS NOT NULL", " IN (1, 2)", " NOT IN (0, NULL)");
      case 5 -> {
        String shared = comparison(0, scope);
        yield "(%s AND %s OR %s AND %s)"
            .formatted(
                shared,
                comparison(0, scope),
                comparison(0, scope),
                oneIn(2) ? shared : comparison(0, scope));
      }
      case 10, 11 -> pick("", "NOT ") + "EXISTS " + subquery(depth, scope, false);
      case 12, 13 -> value(0, scope) + pick(" IN ", " NOT IN ") + subquery(depth, scope, oneIn(5));
      case 14 ->
          column(scope)
              + pick(" < ", " >= ", " <> ", " = ")
              + pick("ANY ", "ALL ")
              + subquery(depth, scope, oneIn(5));
      case 15 -> subquery(depth, scope, true) + " BETWEEN 1 AND " + column(scope);
      case 6 ->
          "COALESCE(%s, %d)%s%d"
              .formatted(
                  column(scope),
                  random.nextInt(3),
                  pick(" > ", " = ", " IS DISTINCT FROM "),
                  random.nextInt(3));
      case 16 ->
          "(%s, %s) %s (SELECT a, b FROM (%s) q)"
              .formatted(
                  column(scope),
                  value(0, scope),
                  pick("IN", "NOT IN", "< ANY"),
                  query(depth - 1, oneIn(3) ? scope : List.of()));
      default -> comparison(depth, scope);
    };
  }

  private String comparison(int depth, List<String> scope) {
    return column(scope)
        + pick(" = ", " = ", " < ", " >= ", " <> ", " IS NOT DISTINCT FROM ")
        + value(depth, scope);
  }

  private String value(int depth, List<String> scope) {
    return switch (random.nextInt(depth > 0 ? 12 : 8)) {
      case 0, 1, 2 -> String.valueOf(random.nextInt(4));
      case 3 -> "(" + column(scope) + " + " + value(depth, scope) + ")";
      case 4 -> "COALESCE(" + column(scope) + ", " + value(depth, scope) + ")";
      case 8 ->
          "CASE WHEN %s THEN %s ELSE 0 END".formatted(predicate(depth, scope), value(depth, scope));
      case 9, 10, 11 -> subquery(depth, scope, true);
      default -> column(scope);
    };
  }

  private String subquery(int depth, List<String> outer, boolean hasOneRow) {
    if (oneIn(3)) {
      return "(SELECT %s FROM (%s) q%s)"
          .formatted(
              pick("a", "b"),
              query(depth - 1, outer),
              hasOneRow ? pick(" ORDER BY 1 LIMIT 1", " ORDER BY 1 DESC LIMIT 1 OFFSET 1") : "");
    }
    List<String> own = new ArrayList<>();
    String from = oneIn(4) ? from(0, own, List.of()) : relation(0, own, List.of());
    List<String> both = new ArrayList<>(outer);
    both.addAll(own);
    String where =
        (oneIn(4) ? "true" : column(own) + " = " + value(0, outer))
            + (oneIn(2) ? "" : " AND " + predicate(depth - 1, oneIn(2) ? both : own));
    if (!hasOneRow) {
      return "(SELECT %s FROM %s WHERE %s)"
          .formatted(oneIn(4) ? value(0, both) : column(own), from, where);
    }
    String select =
        oneIn(3)
            ? "COALESCE(" + aggregate(own, own) + ", 7) + " + value(depth - 1, outer)
            : aggregate(own, both);
    return "(SELECT %s FROM %s WHERE %s%s)"
        .formatted(select, from, where, pick("", "", " HAVING count(*) <> 1"));
  }

  private String aggregate(List<String> own, List<String> scope) {
    if (oneIn(6)) {
      return "(sum(CASE WHEN %s > 1 THEN %s%s END))::integer"
          .formatted(column(scope), column(own), pick("", " ELSE 0", " ELSE 1"));
    }
    String call =
        oneIn(4)
            ? "count(*)"
            : pick("count(", "sum(", "min(", "max(", "avg(")
                + pick("", "", "DISTINCT ")
                + column(own)
                + (oneIn(6) ? " + " + column(scope) : "")
                + ")";
    return "(" + call + (oneIn(8) ? " FILTER (WHERE " + column(own) + " > 1)" : "") + ")::integer";
  }

  private String column(List<String> scope) {
    return scope.isEmpty() ? "1" : scope.get(random.nextInt(scope.size())) + pick(".a", ".b", ".c");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }
}
