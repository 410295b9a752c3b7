package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Every path in every cell of the table of joins: that it can be had, and gives DuckDB's answer.
class JoinTableTest {
  private static final String ROWS =
      "SELECT i::int AS id, CASE WHEN i %% %d = 0 THEN NULL ELSE i %% 40 + %d END::int AS a"
          + " FROM generate_series(1, 120) AS g (i)";

  /// What each variant keeps of the left and the right rows. Keys repeat, and half have no match.
  private static final List<List<String>> VARIANTS =
      List.of(
          List.of("true", "true"),
          List.of("true", "a IS NOT NULL"),
          List.of("true", "id = 3"),
          List.of("true", "id = 13"),
          List.of("true", "false"),
          List.of("false", "true"));

  private static final Map<String, String> DISTRIBUTIONS =
      Map.of("key", "HASH (a)", "other", "HASH (id)", "replica", "REPLICATION");

  /// In the text, `{l}` and `{r}` are the tables and `{on}` is the condition.
  private record Kind(String name, String sql) {}

  private static final String PAIRS = "l.id, r.id FROM {l} %s JOIN {r} ON {on}";
  private static final List<Kind> INNER = List.of(new Kind("", PAIRS.formatted("")));
  private static final List<Kind> FULL = List.of(new Kind(" Full", PAIRS.formatted("FULL")));
  private static final List<Kind> LEFT =
      List.of(
          new Kind(" Left", PAIRS.formatted("LEFT")),
          new Kind(" Semi", "l.id FROM {l} WHERE EXISTS (SELECT 1 FROM {r} WHERE {on})"),
          new Kind(" Anti", "l.id FROM {l} WHERE NOT EXISTS (SELECT 1 FROM {r} WHERE {on})"),
          new Kind(" Mark", "l.id, EXISTS (SELECT 1 FROM {r} WHERE {on}) FROM {l}"),
          new Kind(" Single", "l.id, (SELECT r.id FROM {r} WHERE {on} AND r.id < 40) FROM {l}"));
  private static final List<Kind> RIGHT =
      List.of(
          new Kind(" Right", PAIRS.formatted("RIGHT")),
          new Kind(" Right Semi", "r.id FROM {r} WHERE EXISTS (SELECT 1 FROM {l} WHERE {on})"),
          new Kind(" Right Anti", "r.id FROM {r} WHERE NOT EXISTS (SELECT 1 FROM {l} WHERE {on})"));
  private static final List<Kind> NULL_AWARE =
      List.of(
          new Kind(" Null-Aware Anti", "l.id FROM {l} WHERE l.a NOT IN (SELECT r.a FROM {r}{if})"),
          new Kind(" Null-Aware Mark", "l.id, l.a IN (SELECT r.a FROM {r}{if}) FROM {l}"));

  private static TestDatabase db;
  private static Duck duck;
  private static final Map<String, List<String>> answers = new HashMap<>();

  @BeforeAll
  static void load() throws SQLException {
    db = new TestDatabase(Topology.THREE_NODES_ENCODED);
    duck = new Duck();
    for (int variant = 0; variant < VARIANTS.size(); variant++) {
      create("l" + variant, ROWS.formatted(11, 0), VARIANTS.get(variant).getFirst());
      create("r" + variant, ROWS.formatted(13, 20), VARIANTS.get(variant).getLast());
    }
    db.run("SET enable_fast_query_shipping = off; SET preserve_insertion_order = off");
  }

  @AfterAll
  static void close() throws SQLException {
    duck.close();
    db.close();
  }

  /// A path says what happens to the left and the right input, as in [JoinShape]; `-` is nothing.
  /// Cost decides between two that a slash joins.
  @ParameterizedTest(name = "{0} with {1}, equality {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # left  | right   | equal | inner    | left  | right | full | null-aware
          key     | key     | true  | --       | --    | --    | --   | -n -b
          key     | other   | true  | -r -b b- | -r -b | -r b- | -r   | -n -b
          other   | key     | true  | r- b- -b | r- -b | r- b- | r-   | rn -b
          other   | other   | true  | rr b- -b | rr -b | rr b- | rr   | rn -b
          other   | other   | false | b- -b    | -b    | b-    | 11   | -b
          replica | key     | true  | --       | s- -1 | --    | s-   | sn -1
          replica | other   | true  | --       | sr -1 | --    | sr   | sn -1
          replica | other   | false | --       | -1/sb | --    | -1   | -1
          key     | replica | true  | -- -s    | -- -s | -s 1- | -s   | --
          other   | replica | true  | --       | --    | rs 1- | rs   | --
          other   | replica | false | --       | --    | 1-/bs | 1-   | --
          replica | replica | true  | --       | --    | --    | --   | --
          """)
  void everyPathGivesTheSameAnswer(
      String left,
      String right,
      boolean isEqual,
      String inner,
      String leftOuter,
      String rightOuter,
      String full,
      String nullAware)
      throws SQLException {
    check(left, right, isEqual, INNER, inner);
    check(left, right, isEqual, LEFT, leftOuter);
    check(left, right, isEqual, RIGHT, rightOuter);
    check(left, right, isEqual, FULL, full);
    check(left, right, isEqual, NULL_AWARE, nullAware);
  }

  private static void check(
      String left, String right, boolean isEqual, List<Kind> kinds, String paths)
      throws SQLException {
    for (Kind kind : kinds) {
      String text =
          kind.sql
              .replace("{on}", isEqual ? "l.a = r.a" : "l.a <= r.a AND l.a + 1 > r.a")
              .replace("{if}", isEqual ? "" : " WHERE r.id > l.id");
      for (String path : paths.split(" ", -1)) {
        String select = "SELECT /*+ leading((l r)) %s */ ".formatted(hints(path, kinds == FULL));
        String first = select + over(text, 0, "_" + left, "_" + right);
        String join =
            isEqual || kinds == NULL_AWARE
                ? "Hash" + kind.name + " Join"
                : "Nested Loop" + (kind.name.isEmpty() ? "" : kind.name + " Join");
        assertThat(JoinShape.of(db, first))
            .as(first)
            .isIn(Arrays.stream(path.split("/")).map(each -> shape(join, each)).toList());
        for (int variant = 0; variant < VARIANTS.size(); variant++) {
          String sql = select + over(text, variant, "_" + left, "_" + right);
          assertThat(sorted(db.cells(sql))).as(sql).isEqualTo(answer(over(text, variant, "", "")));
        }
      }
    }
  }

  /// A broadcast to a replica goes only to the node whose result is read.
  private static String hints(String path, boolean isFull) {
    List<String> hints = new ArrayList<>();
    for (int side = 0; side < 2 && !isFull; side++) {
      String table = side == 0 ? "l" : "r";
      hints.add(
          switch (path.charAt(side)) {
            case 'r', 's' -> "redistribute(" + table + ")";
            case 'b', '1' -> "broadcast(" + table + ")";
            case 'n' -> "no broadcast(" + table + ")";
            default -> "";
          });
    }
    return String.join(" ", hints);
  }

  private static String shape(String join, String path) {
    return "%s(%s, %s)".formatted(join, input(path.charAt(0), "l"), input(path.charAt(1), "r"));
  }

  private static String input(char move, String table) {
    return move == '-' ? table : "%s(%s)".formatted(move == '1' ? "one" : move, table);
  }

  private static String over(String text, int variant, String left, String right) {
    return text.replace("{l}", "l" + variant + left + " l")
        .replace("{r}", "r" + variant + right + " r");
  }

  private static List<String> answer(String text) throws SQLException {
    if (!answers.containsKey(text)) {
      answers.put(text, sorted(duck.cells("SELECT " + text)));
    }
    return answers.get(text);
  }

  private static List<String> sorted(List<List<String>> rows) {
    return Duck.comparable(rows).stream().sorted().toList();
  }

  private static void create(String table, String rows, String kept) throws SQLException {
    String query = "SELECT * FROM (%s) t WHERE %s".formatted(rows, kept);
    duck.run("CREATE TABLE %s AS %s".formatted(table, query));
    DISTRIBUTIONS.forEach(
        (suffix, by) ->
            db.run(
                "CREATE TABLE %s_%s DISTRIBUTE BY %s AS %s".formatted(table, suffix, by, query)));
  }
}
