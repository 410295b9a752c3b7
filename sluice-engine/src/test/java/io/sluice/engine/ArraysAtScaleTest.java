package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Arrays, JSON and sets over many chunks, threads and nodes.
class ArraysAtScaleTest {
  private static final String TABLE =
      """
      CREATE TABLE t AS SELECT i,
        CASE WHEN i % 11 > 0 THEN (ARRAY[i % 7, nullif(i % 5, 0), i % 3])[1 : i % 4] END AS a,
        string_to_array('w' || i % 13 || ',' || i, ',') AS s,
        ('{"k": ' || i % 9 || ', "v": ["' || i || '"]}')::json AS j
      FROM (SELECT n::integer AS i FROM generate_series(1, 30000) g(n)) q
      """;

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
  void answersAsDuckDbDoes(TestDatabase.Topology topology) throws SQLException {
    try (var db = new TestDatabase(topology);
        var duck = new Duck()) {
      db.run(TABLE);
      duck.run(TABLE);
      for (String query :
          List.of(
              "SELECT min(i), count(*) FROM t GROUP BY a ORDER BY a",
              "SELECT i FROM t ORDER BY s DESC, a",
              "SELECT count(*) FROM t l JOIN t r ON l.a = r.a AND r.i < 100",
              "SELECT i, unnest(a), unnest(s) FROM t",
              "SELECT i, count(*), sum(n) FROM t, generate_series(i, 9000) g(n) WHERE i % 997 = 0"
                  + " GROUP BY i ORDER BY i",
              "SELECT j ->> 'k', max(j -> 'v' ->> 0), sum(a[2]) FROM t WHERE s && ARRAY['w1', '77']"
                  + " GROUP BY 1 ORDER BY 1")) {
        assertThat(db.cells(query)).as(query).isEqualTo(duck.cells(query));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void filesGiveBackWhatWasWritten(String extension, @TempDir Path folder) {
    try (var db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run(TABLE);
      db.run(
          """
          SET TIME ZONE 'Asia/Kolkata';
          CREATE TABLE a AS SELECT *, gen_random_uuid() AS u, localtime AS tm, ARRAY[now()] AS z FROM t;
          CREATE TABLE b AS SELECT * FROM a LIMIT 0;
          COPY a TO '#';
          COPY b FROM '#'
          """
              .replace("#", folder.resolve("a." + extension).toString()));

      assertThat(db.cells("TABLE b")).isEqualTo(db.cells("TABLE a"));
    }
  }

  @Test
  void csvIsInTheSessionsZone(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "at,ats\n2024-01-01,{2024-06-01}\n");
    try (var db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run(
          """
          SET TIME ZONE 'Europe/Oslo';
          COPY (SELECT * FROM read_csv('#', types => 'at timestamptz, ats timestamptz[]')) TO '#'
          """
              .replace("#", file.toString()));
    }

    assertThat(Files.readAllLines(file))
        .containsExactly("at,ats", "2024-01-01 00:00:00+01,\"{\"\"2024-06-01 00:00:00+02\"\"}\"");
  }

  @Test
  void anEndlessSetCanBeCancelledAndTakesLittleMemory() {
    try (var db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run("SET memory_limit = '32MB'; SET statement_timeout = 300");
      String endless =
          "SELECT count(n) FROM (VALUES (1), (2)) v(i), generate_series(i, 1e18::bigint) n";

      assertThat(db.failure(endless).state()).isEqualTo(SqlState.QUERY_CANCELED);
    }
  }

  @Test
  void jsonHasADepthLimit() {
    try (var db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      String nested = "(repeat('[', %1$d) || repeat(']', %1$d))::json";

      assertThat(
              db.longs(
                  "SELECT length(json_strip_nulls(%s -> 0)::text)"
                      .formatted(nested.formatted(10_000))))
          .containsExactly(19_998);
      assertThat(db.failure("SELECT " + nested.formatted(10_001)).state())
          .isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
    }
  }
}
