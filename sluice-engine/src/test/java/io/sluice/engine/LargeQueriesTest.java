package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The clauses that the binder lowers onto other operators, over many chunks, beside DuckDB.
class LargeQueriesTest {
  private static final String TABLE =
      """
      CREATE TABLE t AS
      SELECT i, nullif(i * 7 % 1009, 3) AS a, nullif(i % 13, 0) AS b, 'k' || i % 5 AS s
      FROM generate_series(1, 40000) g(i)""";

  private static final List<String> QUERIES =
      List.of(
          "SELECT a, b FROM t WHERE i < 9000 INTERSECT SELECT a, b FROM t WHERE i > 33000 ORDER BY 1, 2",
          "SELECT a, b FROM t EXCEPT SELECT a, b FROM t WHERE i > 29000 ORDER BY 1, 2",
          "SELECT a, s FROM t WHERE b > 9 INTERSECT ALL SELECT a, s FROM t WHERE b < 5 ORDER BY 1, 2",
          "SELECT b, s FROM t EXCEPT ALL SELECT b, s FROM t WHERE a > 99 ORDER BY 1, 2",
          "SELECT DISTINCT ON (a, s) a, s, i FROM t ORDER BY a, s, b, i DESC",
          "SELECT a, s, grouping(s, a), sum(i), count(DISTINCT b) FROM t GROUP BY CUBE (a, s) ORDER BY 3, 1, 2",
          "SELECT b, sum(x) FROM t, generate_series(1, b) g(x) GROUP BY b ORDER BY b",
          "SELECT x, i FROM generate_series(1, 12) g(x), LATERAL (SELECT i FROM t WHERE b = x ORDER BY a, i LIMIT 3) top ORDER BY 1, 2");

  /// DuckDB lacks the first form of each pair, or promises less for it.
  private static final Map<String, String> REWORDED =
      Map.of(
          "SELECT b FROM t ORDER BY b OFFSET 10 FETCH FIRST 5000 ROWS WITH TIES",
          "SELECT b FROM t QUALIFY rank() OVER (ORDER BY b) <= 5010 ORDER BY b OFFSET 10",
          "SELECT i FROM t ORDER BY a, i LIMIT (SELECT 3000) OFFSET (SELECT max(a) FROM t)",
          "SELECT i FROM t ORDER BY a, i LIMIT 3000 OFFSET 1008",
          "SELECT b, md5(string_agg(s, '')) FROM (SELECT * FROM t ORDER BY a, i) q GROUP BY b ORDER BY b",
          "SELECT b, md5(string_agg(s, '' ORDER BY a, i)) FROM t GROUP BY b ORDER BY b",
          "SELECT i, lag(a) OVER (PARTITION BY b) FROM (SELECT * FROM t ORDER BY i DESC) q ORDER BY i",
          "SELECT i, lag(a) OVER (PARTITION BY b ORDER BY i DESC) FROM t ORDER BY i");

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "THREE_NODES"})
  void answersAsDuckDbDoes(Topology topology) throws SQLException {
    try (TestDatabase db = new TestDatabase(topology);
        Duck duck = new Duck()) {
      db.run(TABLE);
      duck.run(TABLE);
      Map<String, String> pairs = new TreeMap<>(REWORDED);
      QUERIES.forEach(query -> pairs.put(query, query));
      for (Map.Entry<String, String> pair : pairs.entrySet()) {
        assertThat(db.cells(pair.getKey()))
            .as(pair.getKey())
            .isNotEmpty()
            .isEqualTo(duck.cells(pair.getValue()));
      }
    }
  }
}
