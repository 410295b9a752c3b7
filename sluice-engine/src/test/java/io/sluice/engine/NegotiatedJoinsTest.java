package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.sluice.engine.node.EncodingTransport;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Whatever the nodes settle while a join runs, its answer is DuckDB's.
class NegotiatedJoinsTest {
  /// Key 7 is hot in `fact` and key 11 in `dim`; key 9000 is hot and has no partner.
  private static final String FACT =
      """
      SELECT i AS id,
             CASE WHEN i % 5 < 2 THEN 7 WHEN i % 10 = 2 THEN NULL WHEN i % 10 = 3 THEN 9000 ELSE i * 31 % 900 END AS k,
             i % 3 AS part, 'row ' || i % 700 AS note
      FROM generate_series(1, 5000) g(i)\
      """;

  private static final String DIM =
      """
      SELECT i AS id, CASE WHEN i % 4 = 0 THEN 11 WHEN i % 8 = 1 THEN NULL ELSE i END AS k,
             i % 3 AS part, 'name ' || i AS name
      FROM generate_series(1, 800) g(i)\
      """;

  private static final String SUMS =
      "SELECT count(*), count(f.id), count(d.id), sum(f.id), sum(f.id % 7 * d.id), max(note), min(name) FROM ";

  /// `F` and `D` stand for the two inputs.
  private static final List<String> JOINS =
      List.of(
          SUMS + "F f JOIN D d ON f.k = d.k",
          SUMS + "F f LEFT JOIN D d ON f.k = d.k",
          SUMS + "F f RIGHT JOIN D d ON f.k = d.k",
          SUMS + "F f FULL JOIN D d ON f.k = d.k",
          SUMS + "F f FULL JOIN D d ON f.k = d.k AND f.id % 1000 < d.id",
          SUMS + "F f RIGHT JOIN D d ON f.k = d.k AND f.id > d.id + 4500",
          SUMS + "F f LEFT JOIN D d ON f.k = d.k AND f.part = d.part",
          SUMS + "F f JOIN D d ON 'k' || f.k = 'k' || d.k",
          SUMS + "F f LEFT JOIN D d ON f.k IS NOT DISTINCT FROM d.k AND f.part = d.part",
          SUMS + "F f JOIN D d ON f.k = d.id",
          SUMS + "F f RIGHT JOIN D d ON f.id = d.k",
          "SELECT count(*), sum(id) FROM F f WHERE k IN (SELECT k FROM D d)",
          "SELECT count(*), sum(id) FROM D d WHERE k IN (SELECT k FROM F f)",
          "SELECT count(*), sum(id) FROM F f WHERE NOT EXISTS (SELECT FROM D d WHERE f.k = d.k)",
          "SELECT count(*), sum(id) FROM D d WHERE NOT EXISTS (SELECT FROM F f WHERE f.k = d.k)",
          "SELECT count(*), sum(id) FROM F f WHERE part = 0 OR EXISTS (SELECT FROM D d WHERE f.k = d.k)",
          "SELECT count(*), max((SELECT name FROM D d WHERE d.id = f.k)) FROM F f",
          "SELECT count(*), sum(n * n) FROM (SELECT f.k, count(*) n FROM F f LEFT JOIN D d ON f.k = d.k GROUP BY f.k) g",
          "SELECT count(*), sum(n * n) FROM (SELECT f.id, count(*) n FROM F f JOIN D d ON f.k = d.k GROUP BY f.id) g",
          "SELECT count(*), sum(e.id) FROM F f JOIN D d ON f.k = d.k JOIN F e ON e.id = f.id",
          "SELECT count(*) FROM (SELECT f.id FROM F f JOIN D d ON f.k = d.k LIMIT 10) l",
          "SELECT count(*), sum(n) FROM (SELECT row_number() OVER () n FROM F f JOIN D d ON f.k = d.id) r",
          """
          WITH c AS MATERIALIZED (SELECT f.k, f.id FROM F f LEFT JOIN D d ON f.k = d.id)
          SELECT count(*), sum(a.id), (SELECT count(*) FROM c) FROM c a JOIN (SELECT k FROM c WHERE id < 40) b USING (k)\
          """);

  private record Inputs(String fact, String dim) {
    String in(String join) {
      return join.replace(" F ", " " + fact + " ")
          .replace(" D ", " " + dim + " ")
          .replace("SELECT FROM", "SELECT 1 FROM");
    }
  }

  private static final List<Inputs> INPUTS =
      List.of(
          new Inputs("fact", "dim"),
          // Each side is far larger, or far smaller, than it is estimated to be.
          new Inputs("fact", "(SELECT * FROM dim WHERE id * 0 = 0 AND id * 0 + 1 = 1)"),
          new Inputs("(SELECT * FROM fact WHERE id * 0 = 0 AND id * 0 + 1 = 1)", "dim"),
          new Inputs(
              "(SELECT * FROM fact WHERE id / 20 * 20 <> id - id % 20 OR id + 0 < 20)", "dim"),
          new Inputs("fact", "(SELECT * FROM dim WHERE id * 0 <> 0)"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | ROUNDROBIN | ROUNDROBIN | SET skew_option = lazy
          3 | HASH (id)  | HASH (id)  | SET threads = 1
          3 | HASH (k)   | ROUNDROBIN | SET enable_broadcast = off
          5 | HASH (id)  | HASH (k)   | SET exchange_buffer = '1kB'
          5 | ROUNDROBIN | HASH (id)  | SET enable_broadcast = off
          3 | HASH (id)  | ROUNDROBIN | SET broadcast_limit = '2kB'
          3 | HASH (id)  | ROUNDROBIN | SET skew_option = off; SET enable_adaptive_stream = off
          """)
  void givesTheSameAnswers(int nodes, String factPlace, String dimPlace, String settings)
      throws SQLException {
    try (TestDatabase db = new TestDatabase(new Database(nodes, EncodingTransport::new));
        Duck duck = new Duck()) {
      duck.run("CREATE TABLE fact AS %s; CREATE TABLE dim AS %s".formatted(FACT, DIM));
      db.run(
          "CREATE TABLE fact DISTRIBUTE BY %s AS %s; CREATE TABLE dim DISTRIBUTE BY %s AS %s"
              .formatted(factPlace, FACT, dimPlace, DIM));
      db.run("SET stream_min_rows = 0; SET statement_timeout = '20s'; " + settings);
      Random random = new Random(settings.hashCode() + nodes);
      for (String join : JOINS) {
        String query = INPUTS.get(random.nextInt(INPUTS.size())).in(join);
        assertThat(assertDoesNotThrow(() -> db.cells(query), query))
            .as(query)
            .isEqualTo(duck.cells(query));
      }
    }
  }
}
