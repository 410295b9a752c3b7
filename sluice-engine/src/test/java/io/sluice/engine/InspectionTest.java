package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `DESCRIBE`, `SUMMARIZE`, a statement's progress, and the names that errors suggest.
class InspectionTest {
  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED);

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void describesTablesFilesAndQueriesWithoutRunningThem(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("sales.csv"), "id,City\n1,Oslo\n");
    db.run("CREATE TABLE t (a int GENERATED ALWAYS AS IDENTITY, b varchar(3) UNIQUE)");
    assertThat(db.rows("DESCRIBE public.t"))
        .containsExactly("a|integer|f|null|identity", "b|character varying(3)|t|unique|null");
    assertThat(db.rows("DESCRIBE '" + file + "'"))
        .containsExactly("id|bigint|t|null|null", "City|text|t|null|null");
    assertThat(db.rows("WITH t AS (SELECT 1 / 0 AS a) DESCRIBE t"))
        .containsExactly("a|integer|t|null|null");
    assertThat(db.session.describe("DESCRIBE VALUES (1)", List.of()).fields()).hasSize(5);
  }

  @Test
  void summarizesEveryKindOfColumn() {
    db.run(
        """
        CREATE TABLE t ("it's" int, b boolean, j json, d date, f float8) DISTRIBUTE BY HASH ("it's");
        INSERT INTO t VALUES (2, true, '{}', '2024-02-29', 1e300), (6, false, '{}', NULL, -1e300), (10, true, NULL, NULL, 0)""");
    assertThat(db.rows("SUMMARIZE t"))
        .containsExactly(
            "it's|integer|2|10|3|6|4|3|0.00",
            "b|boolean|false|true|2|null|null|3|0.00",
            "j|json|null|null|1|null|null|3|33.33",
            "d|date|2024-02-29|2024-02-29|1|null|null|3|66.67",
            "f|double precision|-1e+300|1e+300|3|null|null|3|0.00");
    assertThat(db.rows("SUMMARIZE SELECT d FROM t LIMIT 0"))
        .containsExactly("d|date|null|null|0|null|null|0|null");
  }

  @Test
  void summarizesMoreFiguresThanARowCanHold() {
    String columns =
        IntStream.range(0, 400).mapToObj(i -> "i + " + i).collect(Collectors.joining(","));
    assertThat(
            db.rows(
                "SELECT count(*), max(avg) FROM (SUMMARIZE SELECT "
                    + columns
                    + " FROM generate_series(1, 3) g(i))"))
        .containsExactly("400|401");
  }

  @Test
  void bothWordsAreStillNames() {
    db.run("CREATE TABLE describe (summarize int); INSERT INTO describe VALUES (1)");
    assertThat(db.rows("SELECT (summarize) FROM (describe d JOIN describe USING (summarize))"))
        .containsExactly("1");
  }

  @Test
  void progressFollowsTheRowsThatHaveBeenRead() {
    db.run(
        "CREATE TABLE t AS SELECT i FROM generate_series(1, 4000000) g(i); SET threads = 1; SET result_buffer = '64kB'; SET exchange_buffer = '64kB'");
    try (Result result = db.session.execute("SELECT i FROM t")) {
      long rows = 0;
      while (rows < 2_000_000) {
        rows += result.next().rowCount();
      }
      assertThat(db.session.progress()).isBetween(0.3, 0.8);
    }
    assertThat(db.session.progress()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT amonut FROM sales | amount
      SELECT * FROM slaes | sales
      DESCRIBE sale | sales
      SELECT smu(amount) FROM sales | sum
      SELECT approx_count_distnct(amount) FROM sales | approx_count_distinct
      SELECT net_prise(1) | net_price
      SELECT * FROM generate_serie(1, 2) | generate_series
      SET work_men = 1 | work_mem
      SHOW thread | threads
      """)
  void anErrorSuggestsTheNearestName(String sql, String name) {
    db.run(
        "CREATE TABLE sales (amount int); CREATE FUNCTION net_price(x int) RETURNS int RETURN x");
    assertThatThrownBy(() -> db.run(sql))
        .isInstanceOfSatisfying(
            SluiceException.class,
            error -> {
              assertThat(error.report().hint()).isEqualTo("Did you mean \"" + name + "\"?");
              assertThat(error.report().offset()).isPositive();
            });
  }
}
