package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.TestDatabase.Topology;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Corners of the dialect. Every expected value is PostgreSQL 18's.
@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class AwkwardStatementsTest {
  private final TestDatabase db;

  AwkwardStatementsTest(Topology topology) {
    db = new TestDatabase(topology);
    db.run(
        """
        CREATE TABLE a DISTRIBUTE BY HASH (i) AS
          SELECT i, i % 4 AS j, CASE WHEN i % 5 = 0 THEN 'x' ELSE (i % 3)::text END AS s
          FROM generate_series(1, 20) AS g (i);
        CREATE TABLE b (i bigint, k integer) DISTRIBUTE BY HASH (k);
        INSERT INTO b VALUES (1, 1), (2, NULL), (2, 2), (NULL, 3), (30, 1);
        CREATE TABLE written (i integer)
        """);
  }

  @AfterEach
  void close() {
    db.close();
  }

  /// Each line is a query, an arrow and its one row.
  private void assertAnswers(String lines) {
    for (String line : lines.lines().toList()) {
      String[] parts = line.split(" => ", 2);
      assertThat(db.rows(parts[0])).as(parts[0]).containsExactly(parts[1]);
    }
  }

  @Test
  void aJoinWhoseWayIsKnownAtOnceCanFeedRowNumbers() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED)) {
      db.run(
          """
          CREATE TABLE a AS SELECT i FROM generate_series(1, 30) i;
          CREATE TABLE b AS SELECT i FROM generate_series(1, 20) i;
          CREATE TABLE one AS SELECT 1 x;
          SET broadcast_limit = 0; SET statement_timeout = '20s'""");
      assertThat(
              db.longs(
                  """
          WITH n AS MATERIALIZED (SELECT row_number() OVER () n FROM a JOIN b USING (i), one)
          SELECT count(*) FROM n JOIN a ON n = i"""))
          .containsExactly(20);
    }
  }

  @Test
  void whatARowDoesNotReachCannotFail() {
    assertAnswers(
        """
          SELECT count(*) FROM a WHERE s = 'x' OR s::int IN (SELECT k FROM b) => 15
          SELECT count(*) FROM a WHERE j = 0 OR EXISTS (SELECT FROM b WHERE k = 10 / j) => 10
          SELECT count(*) FROM a WHERE j = 0 OR (SELECT max(k) FROM b WHERE k = 10 / j) > 1 => 10
          SELECT count(*) FROM a WHERE j = 1 OR (SELECT i FROM b WHERE k = j) > 1 => 10
          SELECT count(*) FILTER (WHERE j <> 0 AND 10 / j IN (SELECT k FROM b)) FROM a => 5
          SELECT sum(CASE WHEN i < 0 THEN (SELECT 100 / (k - 2) FROM b WHERE k = 2) ELSE 1 END) FROM a => 20
          SELECT sum(CASE WHEN j > 0 THEN nullif(floor(random()) + 10 / j, 0) END) FROM a => 90
          SELECT count(*) FROM (SELECT s FROM a JOIN b USING (i) OFFSET 0) x WHERE s::int > 0 => 3
          """);
  }

  @Test
  void eachCandidateOfInComparesInItsOwnType() {
    assertAnswers(
        """
          SELECT 16777217 IN (0::real, 16777216::real) => f
          SELECT 0.1 IN (0::real, 0.1::real), 0.1::real IN (0, 0.1), 0.1::real IN (0.1) => f|t|f
          SELECT 9007199254740993 IN (f, i) FROM (SELECT 0::float8, 9007199254740992) x (f, i) => f
          SELECT 'a '::varchar IN ('a'::char(3), 'b'::char(3)), 'a '::varchar IN ('a'::char(3)) => f|t
          SELECT 'a'::char(2) IN ('a '::text, 'b'), 'a'::char(2) IN ('a '::text) => t|f
          SELECT c IN (v, 'b'::text) FROM (SELECT 'a'::char(2), 'a '::varchar) x (c, v) => t
          SELECT count(*) FROM a WHERE '1' IN (i, s) => 6
          """);
  }

  @Test
  void aTableKeepsOnlyDeclaredLengthsAndScales() {
    db.run(
        """
        CREATE TABLE declared AS SELECT 'a'::varchar(2) AS v, 1::numeric(3, 1) AS n;
        CREATE TABLE derived AS
          SELECT v, CASE WHEN n > 0 THEN v END AS w, coalesce(n, n) AS n FROM declared
        """);
    assertAnswers("INSERT INTO derived VALUES ('a', 'abc', 1.26) RETURNING * => a|abc|1.3");
    assertThat(db.failure("INSERT INTO derived VALUES ('abc')").state().code()).isEqualTo("22001");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "SELECT i FROM x",
        "SELECT q FROM x LIMIT 1",
        "INSERT INTO written VALUES (1)"
      })
  void anErrorInUnreadReturningUndoesTheWrite(String body) {
    String sql =
        "WITH x AS (INSERT INTO written SELECT * FROM generate_series(1, 50000)"
            + " RETURNING i, 1 / (i - 49999) AS q) "
            + body;
    assertThat(db.failure(sql).state().code()).isEqualTo("22012");
    assertAnswers("SELECT count(*) FROM written => 0");
  }

  /// Whether the row that fails is reached ahead of the limit is a race.
  @Test
  void aStatementNeverBothCommitsAndFails() {
    int successes = 0;
    for (int i = 1; i <= 100; i++) {
      try {
        db.run(
            """
            WITH x AS (INSERT INTO written VALUES (1)),
              y AS MATERIALIZED (SELECT 1 / (g - %d) FROM generate_series(1, 1000000) AS g)
            SELECT * FROM y LIMIT 1
            """
                .formatted(i * 3000));
        successes++;
      } catch (SluiceException failure) {
        assertThat(failure.state().code()).isEqualTo("22012");
      }
    }
    assertAnswers("SELECT count(*) FROM written => " + successes);
  }
}
