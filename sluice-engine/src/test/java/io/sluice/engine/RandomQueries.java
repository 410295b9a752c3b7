package io.sluice.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Seeded queries that mean the same to Sluice and to DuckDB, over tables with NULLs and skew.
final class RandomQueries {
  static final Map<String, Integer> TABLES =
      new TreeMap<>(Map.of("empty", 0, "tiny", 7, "small", 300, "medium", 5000, "large", 150_000));

  /// Every table and every derived table has these columns. `id` has few duplicates.
  private static final String COLUMNS = "id, k, b, d, s, dt";

  private final Random random;
  private final List<String> ctes = new ArrayList<>();
  private final List<String> cteNames = new ArrayList<>();
  private int aliases;

  RandomQueries(long seed) {
    random = new Random(seed);
  }

  static String contents(int rows) {
    return """
        SELECT CASE WHEN i %% 97 <> 5 THEN (i * 7 %% %1$d)::integer END AS id,
               CASE WHEN i %% 11 <> 3 THEN (i * i %% 13)::integer END AS k,
               CASE WHEN i %% 17 <> 2 THEN (i * 7919 %% 1009 - 500) * 1000000007 END AS b,
               CASE WHEN i %% 19 <> 4 THEN ((i * 31 %% 2003 - 700) * 0.25)::numeric(9, 2) END AS d,
               CASE WHEN i %% 23 = 6 THEN NULL WHEN i %% 3 = 0 THEN 'w' || (i %% 5)::text
                    ELSE 'some longer text ' || (i * 13 %% %1$d)::text END AS s,
               CASE WHEN i %% 29 <> 1 THEN DATE '1999-11-01' + (i / 50 %% 900)::integer END AS dt
        FROM generate_series(1::bigint, %2$d) AS g(i)\
        """
        .formatted(rows * 3 / 4 + 1, rows);
  }

  /// With `isStorable`, its columns have distinct names.
  String next(boolean isStorable) {
    for (int count = random.nextInt(4) - 1; count > 0; count--) {
      String name = alias();
      ctes.add(
          "%s AS %s (%s)"
              .formatted(
                  name, oneOf("", "MATERIALIZED", "MATERIALIZED", "NOT MATERIALIZED"), rows(1)));
      cteNames.add(name);
    }
    String x = alias();
    String from = " FROM " + source(2) + " " + x;
    String body =
        switch (isStorable ? 3 : random.nextInt(7)) {
          case 0 -> "SELECT " + aggregates(x) + from;
          case 1 -> "SELECT DISTINCT " + value(x) + ", " + value(x) + from;
          case 2 ->
              "SELECT %s.id, %s, %s%s WHERE %s"
                  .formatted(x, value(x), subqueryValue(x), from, condition(x));
          case 3 -> rows(2);
          case 4 -> commonest();
          default ->
              "SELECT %s, %s, %s%s GROUP BY 1, 2"
                  .formatted(value(x), value(x), aggregates(x), from);
        };
    return (ctes.isEmpty() ? "" : "WITH " + String.join(", ", ctes) + " ") + body;
  }

  /// A few groups stand out among very many.
  private String commonest() {
    String x = alias();
    return "SELECT %1$s.s, %2$s, count(%3$s) AS n, avg(%1$s.k), %4$s FROM large %1$s GROUP BY 1, 2 ORDER BY n %5$s, 1, 2 LIMIT %6$s OFFSET %7$s"
        .formatted(
            x,
            oneOf("@.k", "@.id % 3", "@.s", "@.dt").replace("@", x),
            oneOf("*", x + ".b"),
            aggregates(x),
            oneOf("DESC", "DESC", "DESC", "ASC"),
            oneOf("1", "4", "30"),
            oneOf("0", "2"));
  }

  private String source(int depth) {
    if (depth > 0 && random.nextInt(3) > 0) {
      return "(" + rows(depth - 1) + ")";
    }
    return oneOf(
        (cteNames.isEmpty() || random.nextInt(3) == 0 ? List.copyOf(TABLES.keySet()) : cteNames)
            .toArray(String[]::new));
  }

  private String rows(int depth) {
    String x = alias();
    String from = " FROM " + source(depth) + " " + x;
    return switch (random.nextInt(9)) {
      case 0 -> "SELECT " + COLUMNS + from + " WHERE " + condition(x);
      case 1 -> "SELECT " + COLUMNS + from + " WHERE " + subqueryCondition(x);
      case 2 ->
          "(SELECT %s%s) %s (%s)"
              .formatted(COLUMNS, from, oneOf("UNION ALL", "UNION ALL", "UNION"), rows(0));
      case 3 ->
          "SELECT id, min(k) AS k, max(b) AS b, min(d) AS d, max(s) AS s, min(dt) AS dt"
              + from
              + " GROUP BY id";
      case 4 ->
          "SELECT %s%s ORDER BY %s %s, id, k, b, d, s, dt LIMIT %s OFFSET %s"
              .formatted(
                  COLUMNS,
                  from,
                  oneOf("k", "b", "d", "s", "dt"),
                  oneOf("DESC NULLS FIRST", "DESC NULLS LAST", "NULLS FIRST"),
                  oneOf("0", "1", "10", "3000"),
                  oneOf("0", "0", "5"));
      case 5 ->
          "SELECT "
              + COLUMNS
              + from
              + oneOf("", "", " JOIN (SELECT DISTINCT s FROM small) w USING (s)");
      default -> join(x, from, depth);
    };
  }

  private String join(String x, String from, int depth) {
    String y = alias();
    String kind = oneOf("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");
    String more =
        kind.equals("FULL JOIN")
            ? oneOf("", " AND %1$s.k = %2$s.k")
            : oneOf(
                "",
                "",
                " AND %1$s.k = %2$s.k",
                " AND %1$s.s = %2$s.s",
                " AND %1$s.d < %2$s.d",
                " AND %2$s.k > 4",
                " AND %1$s.k IS NOT DISTINCT FROM %2$s.k");
    String columns =
        Arrays.stream(COLUMNS.split(", "))
            .map(column -> oneOf(x, y) + "." + column)
            .collect(Collectors.joining(", "));
    return "SELECT %s%s %s %s %s ON %s.id = %s.id%s%s%s"
        .formatted(
            columns,
            from,
            kind,
            source(depth),
            y,
            x,
            y,
            oneOf("", "", " + 1", "::bigint"),
            more.formatted(x, y),
            random.nextBoolean() ? "" : " WHERE " + condition(oneOf(x, y)));
  }

  private String subqueryCondition(String x) {
    String y = alias();
    String from = "FROM " + source(0) + " " + y + " WHERE " + condition(y);
    String column = oneOf("id", "k", "s", "d");
    String condition =
        switch (random.nextInt(5)) {
          case 0 ->
              "%s.%s %s (SELECT %s.%s %s)"
                  .formatted(x, column, oneOf("IN", "NOT IN"), y, column, from);
          case 1 ->
              "%s (SELECT 1 %s AND %s.id = %s.id)"
                  .formatted(oneOf("EXISTS", "NOT EXISTS"), from, y, x);
          case 2 ->
              "%s (SELECT 1 %s AND %s.id = %s.id AND %3$s.k <> %4$s.k)"
                  .formatted(oneOf("EXISTS", "NOT EXISTS"), from, y, x);
          case 3 ->
              "%s.k %s (SELECT %s.k %s AND %3$s.id = %1$s.id)"
                  .formatted(x, oneOf("IN", "NOT IN"), y, from);
          default -> x + ".k " + oneOf("<", "=", ">=") + " " + subqueryValue(x);
        };
    return random.nextInt(4) == 0 ? condition + " OR " + condition(x) : condition;
  }

  private String subqueryValue(String x) {
    String y = alias();
    return "(SELECT %s FROM %s %s WHERE %s%s)"
        .formatted(
            oneOf("count(*)", "max(" + y + ".k)", "sum(" + y + ".d)"),
            source(0),
            y,
            condition(y),
            oneOf("", " AND %s.id = %s.id", " AND %s.k = %s.k").formatted(y, x));
  }

  private String condition(String x) {
    return switch (random.nextInt(6)) {
      case 0 -> "(" + condition(x) + oneOf(" AND ", " OR ") + condition(x) + ")";
      case 1 -> "NOT (" + condition(x) + ")";
      default ->
          oneOf(
                  "@.k = 3",
                  "@.k <> 9",
                  "@.k IN (1, 4, 12)",
                  "@.k NOT IN (0, NULL)",
                  "@.k IS NULL",
                  "@.id < 40",
                  "@.id BETWEEN 3 AND 70000",
                  "@.id % 7 = 2",
                  "@.b > 0",
                  "@.b <= -400000000000",
                  "@.d >= 12.255",
                  "@.d < @.k",
                  "@.d * 2 > 100",
                  "@.s = 'w3'",
                  "@.s = 'some longer text 26'",
                  "@.s LIKE '%text 1%2'",
                  "@.s NOT LIKE 'w_'",
                  "@.s > 'some longer text 5'",
                  "@.s IN ('w1', 'w2')",
                  "@.s IS NOT NULL",
                  "@.dt < DATE '2000-01-01' + INTERVAL '1 month'",
                  "extract(year FROM @.dt) = 2000",
                  "coalesce(@.k, 5) > 4",
                  "@.id = @.k")
              .replace("@", x);
    };
  }

  private String value(String x) {
    if (random.nextInt(8) == 0) {
      return oneOf(
          condition(x), "CASE WHEN %s THEN %s.d ELSE %2$s.k END".formatted(condition(x), x));
    }
    return oneOf(
            "@.id",
            "@.k",
            "@.k",
            "@.b",
            "@.d",
            "@.s",
            "@.s",
            "@.dt",
            "@.k + @.id",
            "@.b / 3",
            "@.d * @.d - @.k",
            "substring(@.s FROM 1 FOR 2)",
            "upper(@.s) || '!'",
            "length(@.s)",
            "extract(month FROM @.dt)",
            "@.d::double precision",
            "nullif(@.k, 1)",
            "CASE WHEN @.id % 3 = 0 THEN -@.id ELSE 7 END",
            "CASE WHEN @.d < 0 THEN 'loss' ELSE 'gain' END",
            "CASE WHEN @.k < 3 THEN 'few' WHEN @.k < 9 THEN 'some' END",
            "CASE WHEN @.k = 2 THEN 0 WHEN @.k IS NULL THEN -1 ELSE 100 / (@.k - 2) END",
            "date_trunc('month', @.dt)::date",
            "regexp_replace(@.s, '^(s[a-z]+) .* ([0-9]+)$', '\\2\\1')",
            "@.dt + @.k")
        .replace("@", x);
  }

  private String aggregates(String x) {
    return IntStream.range(0, 1 + random.nextInt(3))
        .mapToObj(
            _ ->
                oneOf(
                            "count(*)",
                            "count(@.s)",
                            "sum(@.k)",
                            "sum(@.b)",
                            "sum(@.d)",
                            "sum(@.d * @.b)",
                            "avg(@.k)",
                            "min(@.s)",
                            "max(@.dt)",
                            "max(@.d)",
                            "min(@.b)",
                            "count(DISTINCT @.k)",
                            "count(DISTINCT @.s)",
                            "sum(DISTINCT @.d)",
                            "bool_or(@.k > 5)")
                        .replace("@", x)
                    + (random.nextInt(5) == 0 ? " FILTER (WHERE " + condition(x) + ")" : ""))
        .collect(Collectors.joining(", "));
  }

  private String alias() {
    return "t" + aliases++;
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
