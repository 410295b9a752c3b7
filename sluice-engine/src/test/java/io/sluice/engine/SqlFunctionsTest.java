package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// What PostgreSQL cannot say of SQL functions: Sluice's refusals, limits and races.
class SqlFunctionsTest {
  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE);

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void whatIsMissingIsNamed() {
    db.run(
        "CREATE TABLE t (a integer); CREATE FUNCTION two(OUT a int, OUT b int) BEGIN ATOMIC SELECT 1, 2; END");
    Map.of(
            "() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN 1; END'", "LANGUAGE plpgsql",
            "() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING a'", "not a SELECT",
            "() RETURNS int LANGUAGE sql AS 'SELECT 1; SELECT 2'", "several statements",
            "() RETURNS int BEGIN ATOMIC SELECT 1; SELECT 2; END", "several statements",
            "() RETURNS int LANGUAGE sql AS 'WITH d AS (DELETE FROM t) SELECT 1'", "WITH",
            "(n int) RETURNS int LANGUAGE sql AS 'SELECT f(n - 1)'", "recursive",
            "(VARIADIC n int[]) RETURNS int RETURN 1", "VARIADIC",
            "(n anyelement) RETURNS int RETURN 1", "anyelement",
            "() RETURNS void LANGUAGE sql AS 'SELECT 1'", "void",
            "() RETURNS int RETURN two()", "row")
        .forEach(
            (definition, feature) -> {
              SluiceException.Report report = db.failure("CREATE FUNCTION f" + definition);
              assertThat(report.state()).as(definition).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
              assertThat(report.message()).contains(feature);
            });
  }

  @Test
  void recursionThroughAnotherFunctionOrAViewIsRefused() {
    db.run(
        """
        CREATE FUNCTION f() RETURNS int RETURN 1;
        CREATE FUNCTION g() RETURNS int RETURN f();
        CREATE VIEW v AS SELECT f()
        """);
    for (String body : List.of("g()", "(SELECT * FROM v)")) {
      assertThat(db.failure("CREATE OR REPLACE FUNCTION f() RETURNS int RETURN " + body).message())
          .contains("recursive");
    }
  }

  @Test
  void definitionsThatDoubleAreStopped() {
    for (String first : List.of("x + 1", "(SELECT x + 1)")) {
      db.run("CREATE OR REPLACE FUNCTION f0(x bigint) RETURNS bigint RETURN " + first);
      assertThatThrownBy(
              () -> {
                for (int i = 1; i < 40; i++) {
                  db.run(
                      "CREATE OR REPLACE FUNCTION f%d(x bigint) RETURNS bigint RETURN f%d(x) + f%<d(x + 1)"
                          .formatted(i, i - 1));
                }
              })
          .hasMessageContaining("too complex");
    }
  }

  @Test
  void nestedCallsGrowNoFasterThanTheirText() {
    db.run(
        """
        CREATE FUNCTION step(x bigint) RETURNS bigint RETURN (x * x + x + 1) % 1009;
        CREATE FUNCTION looked_up(x bigint) RETURNS bigint RETURN x + x + (SELECT 0 FROM (VALUES (1)) v)
        """);
    long expected = 2;
    for (int i = 0; i < 150; i++) {
      expected = (expected * expected + expected + 1) % 1009;
    }
    assertThat(db.longs(nested("step", 150))).containsExactly(expected);
    assertThat(db.longs(nested("looked_up", 6))).containsExactly(128);
    assertThat(db.failure(nested("looked_up", 40)).state())
        .isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
  }

  private static String nested(String function, int depth) {
    return "SELECT %si%s FROM generate_series(2, 2) i"
        .formatted((function + "(").repeat(depth), ")".repeat(depth));
  }

  @Test
  void aViewAndADropOfItsFunctionCannotBothCommit() {
    try (Session other = db.database.connect()) {
      List<String> rivals = List.of("CREATE OR REPLACE VIEW v AS SELECT f()", "DROP FUNCTION f");
      for (List<String> order : List.of(rivals, rivals.reversed())) {
        db.run("CREATE OR REPLACE FUNCTION f() RETURNS int RETURN 1; BEGIN; " + order.getFirst());
        other.execute(order.getLast()).close();
        assertThat(db.failure("COMMIT").state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
      }
    }
  }

  @Test
  void whatReadsATemporaryTableEndsWithItsSession() {
    try (Session other = db.database.connect()) {
      other.execute("CREATE TEMP TABLE t (a integer)").close();
      other.execute("CREATE FUNCTION f() RETURNS bigint RETURN (SELECT count(*) FROM t)").close();
    }
    assertThat(db.failure("SELECT f()").state()).isEqualTo(SqlState.UNDEFINED_FUNCTION);
  }
}
