package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.TestDatabase.Topology;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private static final String LOAD =
      """
      CREATE TABLE t AS
      SELECT id, nullif('né' || id * 7919 % 5003 || ' x' || id % 11, 'né7 x7') AS name, '[' || id % 10 || 'x]+' AS pattern
      FROM generate_series(1::bigint, 70000) s(id)\
      """;

  /// Each is an integer.
  private static final List<String> CALLS =
      List.of(
          "length(regexp_replace(name, '(\\d)\\d', '\\1', 'g'))",
          "length(regexp_replace(name, pattern, '', 'g'))",
          "strpos(translate(name, 'é12', 'e3'), '3')",
          "ascii(md5(name)) + gcd(id, 360) + (id & 85)");

  /// What keeps state between rows does so over many chunks, threads and nodes.
  @Test
  void agreeWithDuckDb() throws SQLException {
    try (TestDatabase three = new TestDatabase(Topology.THREE_NODES_ENCODED);
        Duck duck = new Duck()) {
      three.run(LOAD);
      duck.run(LOAD);
      for (String call : CALLS) {
        String query =
            "SELECT count(x), sum(x * (id % 1013)) FROM (SELECT id, " + call + " AS x FROM t) s";
        assertThat(three.cells(query)).as(query).isEqualTo(duck.cells(query));
      }
    }
  }

  /// Each of a million matches looks at all the rest of the text.
  @Test
  void aQuadraticSearchStopsAtTheTimeout() throws SQLException {
    for (String count : List.of("1000000", "1000000 + i")) {
      try (var connection = DriverManager.getConnection("jdbc:sluice:");
          var statement = connection.createStatement()) {
        statement.setQueryTimeout(1);
        String query =
            "SELECT regexp_count(repeat('a', " + count + "), 'a*b|a') FROM generate_series(1, 2) i";
        assertThatThrownBy(() -> statement.executeQuery(query).next())
            .isInstanceOfSatisfying(
                SQLException.class, error -> assertThat(error.getSQLState()).isEqualTo("57014"));
      }
    }
  }
}
