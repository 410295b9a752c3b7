package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The messages of notices and of warnings on transactions are PostgreSQL's.
class WarningsTest {
  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE);

  @BeforeEach
  void createTables() {
    db.run("CREATE TABLE a (k int, v int); CREATE TABLE b (k int, v int)");
  }

  @AfterEach
  void close() {
    db.close();
  }

  static List<String> warnings(TestDatabase db, String sql) {
    try (Result result = db.session.execute(sql)) {
      return result.warnings().stream().map(Result.Warning::message).toList();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DROP TABLE IF EXISTS x | table "x" does not exist, skipping
          DROP SCHEMA IF EXISTS x | schema "x" does not exist, skipping
          DROP FUNCTION IF EXISTS x() | function x() does not exist, skipping
          ALTER TABLE IF EXISTS x RENAME TO y | relation "x" does not exist, skipping
          ALTER TABLE a DROP IF EXISTS x | column "x" of relation "a" does not exist, skipping
          ALTER TABLE a ADD IF NOT EXISTS k int | column "k" of relation "a" already exists, skipping
          CREATE TABLE IF NOT EXISTS a (k int) | relation "a" already exists, skipping
          CREATE SCHEMA IF NOT EXISTS public | schema "public" already exists, skipping
          ROLLBACK | there is no transaction in progress
          """)
  void statementsWithNothingToDoSaySo(String sql, String message) {
    assertThat(warnings(db, sql)).containsExactly(message);
  }

  @Test
  void onlyASecondBeginWarns() {
    assertThat(warnings(db, "BEGIN")).isEmpty();
    assertThat(warnings(db, "BEGIN")).containsExactly("there is already a transaction in progress");
    assertThat(warnings(db, "COMMIT")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          fast(a) | there is no hint "fast"
          no leading(a x) | there is no hint "no leading"
          hashjoin a x | syntax error at or near "a"
          hashjoin(a x | syntax error at the end of the comment
          rows(a 'x) | unterminated quoted string
          hashjoin(a) | a join takes at least two tables
          hashjoin(a a) | it names "a" twice
          broadcast() | it names no table
          broadcast(c) | the statement has no table "c"
          broadcast("A") | the statement has no table "A"
          broadcast(b) | "b" goes by its alias "x"
          broadcast(A) | a single node has no streams
          leading(a ()) | it names no table
          leading(a 1) | the name of a table is expected
          rows(a 10) | it must end in a number
          rows(a %10) | it must end in a number
          rows(a #1e999) | out of range
          no merge(a) | "a" is not a subquery
          skew(a) | it takes tables, columns and values
          skew(a (z) (1)) | column "z" does not exist
          skew((a x) (k) (1)) | column "k" is ambiguous
          skew(a (k) ('one')) | invalid input syntax for type integer
          skew(a (k v) (1 2)) | one value for each column
          blockname(p q) | it takes one name
          """)
  void aBadHintIsQuotedWithItsReason(String hint, String reason) {
    String sql = "SELECT /*+ " + hint + " */ count(*) FROM a JOIN b x USING (k)";

    assertThat(warnings(db, sql))
        .singleElement()
        .asString()
        .startsWith("unused hint " + hint + ": ")
        .contains(reason);
    assertThat(db.rows(sql)).containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rows(a b #1) | rows(b a *2)
          leading(a b) | leading((b a))
          hashjoin(a b) | nestloop(a b)
          hashjoin(a b) | no hashjoin(b a)
          no nestloop(a b) | no hashjoin(a b)
          broadcast(a) | redistribute(a)
          no broadcast(a) | broadcast(a)
          skew(a (k) (1)) | skew(a (k) (2))
          """)
  void theFirstOfTwoHintsWins(String first, String second) {
    assertThat(
            warnings(
                db, "SELECT /*+ %s %s */ 1 FROM a, b WHERE a.k = b.k".formatted(first, second)))
        .filteredOn(message -> message.contains("conflicts"))
        .containsExactly("unused hint " + second + ": it conflicts with " + first);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT /*+ x() */ k FROM a",
        "SELECT -- /*+ y() */\n /* z() */ /*+ x() /* w() */ */ 1",
        "SELECT 1 WHERE EXISTS (SELECT /*+ x() */ FROM a)",
        "SELECT /*+ x() */",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT /*+ x() */ n FROM r) TABLE r",
        "INSERT /*+ x() */ INTO a VALUES (1, 2)",
        "UPDATE /*+ x() */ a SET k = 1",
        "DELETE /*+ x() */ FROM a",
        "MERGE /*+ x() */ INTO a USING b ON true WHEN MATCHED THEN DELETE",
        "CREATE TABLE c AS SELECT /*+ x() */ * FROM a",
        "EXPLAIN SELECT /*+ x() */ 1",
        "SELECT * FROM hinted, hinted again",
        "EXECUTE prepared"
      })
  void hintsAreReadInEveryKindOfQuery(String sql) {
    db.run("CREATE VIEW hinted AS SELECT /*+ x() */ * FROM a");
    db.run("PREPARE prepared AS SELECT /*+ x() */ * FROM a");

    assertThat(warnings(db, sql)).containsExactly("unused hint x(): there is no hint \"x\"");
  }

  @Test
  void hugeHintsAreRefusedWithShortWarnings() {
    for (String hint :
        List.of(
            "leading" + "(".repeat(50_000), "rows(a #1) ".repeat(2_000), "x ".repeat(1 << 20))) {
      assertThat(warnings(db, "SELECT /*+ " + hint + " */ * FROM a"))
          .singleElement()
          .asString()
          .contains("more than")
          .hasSizeLessThan(300);
    }
  }

  @Test
  void noTextInAHintIsAnError() {
    List<String> words =
        List.of(
            "leading rows skew no merge hashjoin blockname broadcast a b s k ( ( ( ) ) ) # - 1 2.5 'x' ' \" NULL . , $$ ? --"
                .split(" "));
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      String hint =
          words.get(random.nextInt(8))
              + " ( "
              + random
                  .ints(random.nextInt(8), 0, words.size())
                  .mapToObj(words::get)
                  .collect(Collectors.joining(" "))
              + " )";
      assertThat(db.rows("SELECT /*+ " + hint + " */ count(*) FROM a, (TABLE b) s"))
          .as(hint)
          .containsExactly("0");
    }
  }
}
