package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Windows over several morsels, on many threads, beside DuckDB.
class WindowsTest {
  private static final String LOAD =
      """
      CREATE TABLE t AS
      SELECT id, id * 7919 % 3 AS few, nullif(id * 104729 % 9973, 5) AS many, 'customer ' || id * 31 % 5003 AS name,
        nullif(id * id % 1009, 7) AS v, (id * 13 % 2003 * 0.25)::numeric(9,2) AS price,
        DATE '2020-01-01' + (id * 17 % 1500)::integer AS day
      FROM generate_series(1::bigint, 70000) s(id)\
      """;

  private static final List<String> PARTITIONS =
      List.of("", "PARTITION BY few", "PARTITION BY many", "PARTITION BY name, few");

  /// Each is an integer. The `%s` is the partition.
  private static final List<String> CALLS =
      List.of(
          "count(v) FILTER (WHERE price > 100) OVER (%1$s) + max(v) OVER (%1$s)",
          "rank() OVER (%1$s ORDER BY name DESC, v) + ntile(7) OVER (%1$s ORDER BY day, id)",
          "lag(v, 3, -1) OVER (%1$s ORDER BY price, id) + sum(v) OVER (%1$s ORDER BY price)",
          "min(id) OVER (%1$s ORDER BY v, id ROWS BETWEEN 40000 PRECEDING AND 3 FOLLOWING EXCLUDE CURRENT ROW)",
          "sum(v) OVER (%1$s ORDER BY day RANGE BETWEEN INTERVAL '1 month' PRECEDING AND CURRENT ROW)",
          "count(*) OVER (%1$s ORDER BY price DESC RANGE BETWEEN 10.50 PRECEDING AND 0.25 FOLLOWING)",
          "length(max(name) OVER (%1$s ORDER BY day GROUPS BETWEEN 1 FOLLOWING AND 2 FOLLOWING))");

  @Test
  void agreesWithDuckDb() throws SQLException {
    try (TestDatabase one = new TestDatabase(Topology.ONE_NODE);
        TestDatabase three = new TestDatabase(Topology.THREE_NODES_ENCODED);
        Duck duck = new Duck()) {
      one.run(LOAD);
      three.run(LOAD);
      duck.run(LOAD);
      for (String partition : PARTITIONS) {
        for (String query : queries(partition)) {
          List<List<String>> expected = duck.cells(query);
          assertThat(one.cells(query)).as(query).isEqualTo(expected);
          one.run("SET work_mem = '1MB'");
          assertThat(one.cells(query)).as("on disk: %s", query).isEqualTo(expected);
          one.run("RESET work_mem");
          assertThat(three.cells(query)).as("on three nodes: %s", query).isEqualTo(expected);
        }
      }
    }
  }

  private static List<String> queries(String partition) {
    String digest = "SELECT count(x), sum(x * (id %% 1013)) FROM (SELECT id, %s AS x FROM t) s";
    List<String> queries = new ArrayList<>();
    CALLS.forEach(call -> queries.add(digest.formatted(call.formatted(partition))));
    queries.add(digest.formatted("rank() OVER (" + partition + " ORDER BY day)") + " WHERE x <= 3");
    return queries;
  }
}
