package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.engine.TestDatabase.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Three million real flights, from files to tables and back, beside DuckDB.
class FlightsTest {
  private static final Path FLIGHTS = TestDatabase.SHARED.resolve("data/flights-3m.parquet");
  private static final Path AIRPORTS = TestDatabase.SHARED.resolve("data/airports.csv");

  private static final List<String> QUERIES =
      List.of(
          """
          SELECT state, count(*), sum(delay), avg(distance), min(name) FROM flights JOIN airports ON origin = iata
          GROUP BY state ORDER BY state\
          """,
          """
          SELECT a.city, b.city, count(*) AS n, max(delay) FROM flights, airports a, airports b
          WHERE origin = a.iata AND destination = b.iata AND a.latitude > b.latitude AND date >= DATE '2001-03-01'
          GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 25\
          """,
          """
          SELECT extract(month FROM date), count(DISTINCT destination), count(*) FILTER (WHERE delay > 15) FROM flights
          WHERE origin IN (SELECT iata FROM airports WHERE name LIKE '%Intl%') GROUP BY 1 ORDER BY 1\
          """);

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "THREE_NODES", "THREE_NODES_ENCODED"})
  void loadsJoinsAndCopiesInOrder(Topology topology, @TempDir Path folder) throws SQLException {
    assumeTrue(Files.exists(FLIGHTS));
    String load =
        "CREATE TABLE flights AS SELECT * FROM '%s'; CREATE TABLE airports AS SELECT * FROM '%s'"
            .formatted(FLIGHTS, AIRPORTS);
    try (TestDatabase db = new TestDatabase(topology);
        Duck duck = new Duck()) {
      db.run(load);
      duck.run(load);
      for (String query : QUERIES) {
        List<String> expected = Duck.comparable(duck.cells(query));
        assertThat(expected).isNotEmpty();
        assertThat(Duck.comparable(db.cells(query))).isEqualTo(expected);
        String overFiles =
            query
                .replace("FROM flights", "FROM '" + FLIGHTS + "'")
                .replace(" airports", " '" + AIRPORTS + "'");
        assertThat(Duck.comparable(db.cells(overFiles))).isEqualTo(expected);
      }
      for (String source : List.of("flights", "'" + FLIGHTS + "'")) {
        Path late = folder.resolve("late.parquet");
        db.run(
            "COPY (WITH late AS MATERIALIZED (SELECT * FROM %s WHERE delay > 10) SELECT * FROM late) TO '%s'"
                .formatted(source, late));
        String misplaced =
            """
            SELECT count(*) > 500000, count(*) FILTER (WHERE a IS DISTINCT FROM b)
            FROM (SELECT * FROM '%s') a POSITIONAL JOIN (SELECT * FROM '%s' WHERE delay > 10) b\
            """
                .formatted(late, FLIGHTS);
        assertThat(duck.cells(misplaced)).containsExactly(List.of("t", "0"));
      }
    }
  }
}
