package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/// Conditions, keys and joins that work on columns as they are stored give DuckDB's answers. Each
/// column is made to get one encoding.
class EncodedColumnsTest {
  private static final int FIRST_SEED = Integer.getInteger("sluice.encoded.seed", 0);
  private static final int QUERIES = Integer.getInteger("sluice.encoded.queries", 400);

  private static final String ROWS =
      """
      SELECT n, n * 7919 % 13 - 6 AS narrow, CASE WHEN n % 11 > 0 THEN n * 31 % 900 END AS gappy,
        CASE WHEN n % 211 = 0 THEN n % 7 ELSE 0 END AS runs, n / 5000 AS sorted,
        CASE WHEN n % 17 > 0 THEN repeat('ab', (n * 13 % 9)::integer) END AS few,
        'w' || n * 7919 % (50 + n / 20) AS growing,
        'the lazy ' || n * 104729 % 100003 || ' fox' || repeat(' and a dog', (n % 5)::integer)
          || CASE WHEN n % 997 = 0 THEN '~Q' ELSE '' END AS ascii,
        CASE WHEN n % 29 > 0 THEN 'the zebra ' || n * 7919 % 65537 || ' dog'
          || CASE WHEN n % 9001 = 0 THEN ' é' ELSE '' END END AS rarely,
        'größe ' || n * 104729 % 100003 || ' über the fox' AS accented,
        CASE WHEN n % 23 > 0 THEN TIMESTAMP '1969-11-01' + (n * 3 + n % 1000) * INTERVAL '1 minute' END AS seen,
        (n % 40)::numeric(38, 0) * CASE WHEN n > 140000 THEN 100000000000000000000 ELSE 1 END AS wide,
        CASE WHEN n % 31 > 0 THEN repeat('é', (n / 30000)::integer) || n * 7919 % 70001 || CASE WHEN n = 149000 THEN ' and more' ELSE '' END END AS brief
      FROM generate_series(0::bigint, 149999) g(n)
      """;
  private static final List<String> NUMBERS = List.of("narrow", "gappy", "runs", "sorted");
  private static final List<String> TEXTS =
      List.of("few", "growing", "ascii", "rarely", "accented", "brief");
  private static final List<String> VALUES =
      List.of(
          "",
          "abab",
          "w12",
          "the lazy 4726 fox and a dog",
          "the zebra 7919 dog",
          "größe 4726 über the fox",
          "7919");

  private static final List<String> DATE_PARTS =
      List.of(
          "date_trunc('%s', seen)::date",
          "extract(%s FROM seen)::integer",
          "extract(%s FROM seen - INTERVAL '40 days 5 hours')::integer",
          "date_trunc('%s', seen + narrow * INTERVAL '9 hours' + INTERVAL '1 month')::date");
  private static final List<String> NEEDLES =
      List.of(
          "123",
          "7 fox",
          "dog~Q",
          "~Q",
          "g é",
          "öße 99",
          "e lazy 5",
          "abab",
          "w12",
          "dogthe",
          "9 dog",
          "fox and a dog and a dog and a dog and a dog",
          "1_3",
          "");

  @Test
  void answersAreDuckDbs() throws SQLException {
    try (Duck duck = new Duck();
        TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      duck.run("CREATE TABLE t AS " + ROWS);
      db.run("CREATE TABLE t AS " + ROWS);
      for (int seed = FIRST_SEED; seed < FIRST_SEED + QUERIES; seed++) {
        if (seed == FIRST_SEED + QUERIES / 2) {
          duck.run("DELETE FROM t WHERE n % 101 = 7");
          db.run("DELETE FROM t WHERE n % 101 = 7");
        }
        String sql = query(new SplittableRandom(seed));
        db.run("SET threads = " + (1 + seed % 2));
        assertThat(Duck.comparable(db.cells(sql)))
            .as("seed %d: %s", seed, sql)
            .isEqualTo(Duck.comparable(duck.cells(sql)));
      }
    }
  }

  private static String query(SplittableRandom random) {
    String where = condition(random);
    for (int left = random.nextInt(3); left > 0; left--) {
      where += (random.nextInt(4) == 0 ? " OR " : " AND ") + condition(random);
    }
    String text = pick(random, TEXTS);
    return switch (random.nextInt(9)) {
      case 0 ->
          "SELECT count(*), sum(c * c), max(g), min(s), max(k), sum(length(k)) FROM (SELECT count(*) AS c, count(gappy) AS g, sum(n) AS s,"
              + " %s AS k FROM t WHERE %s GROUP BY k) g".formatted(text, where);
      case 2 ->
          "SELECT n FROM t WHERE %s ORDER BY %s DESC NULLS %s, n LIMIT 9"
              .formatted(
                  where,
                  pick(random, List.of("seen", "sorted", "gappy")),
                  pick(random, List.of("FIRST", "LAST")));
      case 3 ->
          "SELECT %s, count(*), sum(n) FROM t WHERE %s GROUP BY 1 ORDER BY 1 NULLS LAST"
              .formatted(
                  pick(random, DATE_PARTS)
                      .formatted(pick(random, List.of("day", "week", "month", "quarter", "year"))),
                  where);
      case 4 ->
          "SELECT count(*), sum(c * c) FROM (SELECT count(*) AS c FROM t WHERE %s GROUP BY %s, %s, wide) g"
              .formatted(where, text, pick(random, List.of("few", "narrow, narrow + 1", "gappy")));
      case 1 -> {
        String key = random.nextBoolean() ? text : pick(random, NUMBERS);
        yield "SELECT count(*), sum(n), sum(m) FROM t JOIN (SELECT %s AS k, max(n) AS m FROM t WHERE %s GROUP BY 1) b ON k = %s"
            .formatted(key, where, key);
      }
      default ->
          "SELECT count(*), sum(n), count(%s), sum(length(%s)), sum(CASE WHEN %s THEN length(%s) END) FROM t WHERE %s"
              .formatted(text, text, condition(random), pick(random, TEXTS), where);
    };
  }

  private static String condition(SplittableRandom random) {
    String number = pick(random, NUMBERS);
    String text = pick(random, TEXTS);
    String not = random.nextInt(4) == 0 ? "NOT " : "";
    int value = random.nextInt(-2, 8);
    return switch (random.nextInt(10)) {
      case 0 -> number + " <> " + value;
      case 1 -> "%s %sIN (%d, %d, 5)".formatted(number, not, value, random.nextInt(30));
      case 2 -> "%s %sIN (-5, -3, 0, 2, 4, 6, 29, 31)".formatted(number, not);
      case 3 -> "(%s IS NULL OR %s < %d)".formatted(number, number, value);
      case 4 -> "%s IS %sNULL".formatted(text, not);
      case 5 ->
          "%s %s '%s'"
              .formatted(
                  text,
                  pick(random, List.of("=", "=", "<>", ">", "IS DISTINCT FROM")),
                  pick(random, VALUES));
      case 6 ->
          pick(random, List.of("length(@)", "strpos(@, ' f')", "strpos(substring(@, 3, 14), 'e')"))
                  .replace("@", text)
              + " > "
              + random.nextInt(30);
      case 7 ->
          "%s %sLIKE '%%%s%%%s%%'"
              .formatted(text, not, pick(random, NEEDLES), pick(random, NEEDLES));
      default -> "%s %sLIKE '%%%s%%'".formatted(text, not, pick(random, NEEDLES));
    };
  }

  private static String pick(SplittableRandom random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
