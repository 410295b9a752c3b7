package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.engine.function.JavaFunction;
import io.sluice.plan.Expr;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.catalog.Catalog;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class ReusedPlansTest {
  private static final String TABLES =
      """
      CREATE TABLE t (id bigint PRIMARY KEY, g integer, name varchar(12), price numeric(8, 2), day date)%1$s;
      INSERT INTO t SELECT i, i %% 7, 'n' || i, i * 0.25, DATE '2020-01-01' + (i %% 50)::integer FROM generate_series(0, 499) s(i);
      CREATE TABLE u (id integer PRIMARY KEY, label text)%1$s;
      INSERT INTO u SELECT i, 'l' || i FROM generate_series(0, 6) s(i)""";
  private static final String POINT = "SELECT * FROM u WHERE id = ?";

  private final TestDatabase db;

  ReusedPlansTest(TestDatabase.Topology topology) {
    db = new TestDatabase(topology);
    db.run(TABLES.formatted(" DISTRIBUTE BY HASH (id)"));
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void eachRunAnswersForItsOwnValuesAsDuckDbDoes() throws SQLException {
    List<String> statements =
        List.of(
            "SELECT name FROM t WHERE id = $1",
            "SELECT id FROM t WHERE $3 = name",
            "SELECT id FROM t WHERE id IN ($1, $2, 3) ORDER BY 1",
            "SELECT count(*), sum(g) FROM t WHERE id BETWEEN $1 AND $1 + 20 AND price > $2",
            "SELECT id FROM t WHERE $2 = 0 OR g = $2 ORDER BY id LIMIT 3",
            "SELECT label, name FROM t JOIN u ON g = u.id WHERE t.id = $1",
            "SELECT label, name FROM t JOIN u ON t.id = u.id WHERE t.id = $2",
            "SELECT g + $2, count(*) FROM t WHERE day < $4::date GROUP BY g + $2 ORDER BY 1",
            "SELECT id FROM t WHERE name LIKE $3 || '%' ORDER BY 1",
            "UPDATE t SET g = $2, name = $3 WHERE id = $1 RETURNING id, g, name",
            "INSERT INTO u VALUES ($1, $3) ON CONFLICT (id) DO UPDATE SET label = u.label || excluded.label RETURNING label",
            "DELETE FROM t WHERE id = $1 RETURNING name");
    Random random = new Random(1);
    try (Duck duck = new Duck()) {
      duck.run(TABLES.formatted(""));
      for (String sql : statements) {
        long before = reuseCount();
        for (int run = 0; run < 10; run++) {
          Object[] values = {
            random.nextInt(600),
            random.nextInt(7),
            "n" + random.nextInt(600),
            "2020-01-" + (10 + random.nextInt(20))
          };
          String written = sql;
          for (int i = 0; i < values.length; i++) {
            written =
                written.replace(
                    "$" + (i + 1),
                    values[i] instanceof String ? "'" + values[i] + "'" : values[i].toString());
          }
          assertThat(rows(sql, values)).as(written).isEqualTo(Duck.comparable(duck.cells(written)));
        }
        assertThat(reuseCount()).as(sql).isGreaterThan(before);
      }
    }
  }

  @Test
  void valuesUnlikeTheFirstGiveWhatTheyDoWithoutReuse() {
    List<String> statements =
        List.of(
            "SELECT id FROM t WHERE id = $1",
            "SELECT id FROM u WHERE id = $1",
            "SELECT id FROM t WHERE price = $1",
            "SELECT id FROM t WHERE name = $1",
            "SELECT count(*) FROM t WHERE day >= $1",
            "SELECT price * $1, 10 / $1 FROM t WHERE id = 7",
            "SELECT $1, $1::smallint, coalesce($1, 2.5)",
            "SELECT $1::varchar(2)",
            "SELECT $1::interval day",
            "SELECT $1::date > '2000-01-01'",
            "SELECT id FROM u ORDER BY id LIMIT $1",
            "SELECT count(*) FROM generate_series(1, $1 % 9)",
            "SELECT id FROM u WHERE id = ANY($1) ORDER BY 1",
            "UPDATE t SET name = $1 WHERE id = 1 RETURNING name");
    List<List<Object>> families =
        List.of(
            List.of(1, 2, 0, -1, 40_000, Integer.MAX_VALUE),
            List.of(1L, 3L, 1L << 32 | 1, 4L),
            List.of(new BigDecimal("1.00"), new BigDecimal("1.25"), new BigDecimal("2.00")),
            List.of(2.0, 2.5, Double.NaN, 3.0),
            Arrays.asList(
                "1",
                "2 days",
                "3",
                "n4",
                "1.25",
                null,
                "{1,2}",
                "{3}",
                "2020-02-01",
                "today",
                "longer than twelve"));
    try (Session fresh = db.database.connect()) {
      fresh.execute("SET plan_cache_mode = force_custom_plan").close();
      db.run("SET plan_cache_mode = force_generic_plan");
      for (String sql : statements) {
        for (List<Object> family : families) {
          for (Object value : family) {
            assertThat(outcome(db.session, sql, value))
                .as("%s for %s", sql, value)
                .isEqualTo(outcome(fresh, sql, value));
          }
        }
      }
      assertThat(((LocalSession) fresh).plans().reuseCount()).isZero();
      assertThat(reuseCount()).isGreaterThan(100);
    }
  }

  @Test
  void keysAndNodesAreFoundFromTheValues() {
    List<PlacedPlan> plans = new ArrayList<>();
    warm(POINT, 1);
    db.database.log().watch(query -> query.plan().ifPresent(plan -> plans.add(plan.placed())));
    for (int id = 0; id < 7; id++) {
      rows(POINT, id);
      rows("SELECT * FROM u WHERE id = " + id);
      PlacedPlan reused = plans.removeFirst();
      PlacedPlan own = plans.removeFirst();
      assertThat(reused.nodes()).hasSize(1).isEqualTo(own.nodes());
      assertThat(reused.lookups()).hasSize(1).isEqualTo(own.lookups());
    }
  }

  @Test
  void aJoinIsPlannedForEachRange() {
    for (int bound = 0; bound < 8; bound++) {
      assertThat(rows("SELECT count(*) FROM t JOIN u ON g = u.id WHERE t.id < ?", bound * 60))
          .containsExactly("" + bound * 60);
    }
    assertThat(reuseCount()).isZero();
  }

  @Test
  void rowsAreNeverRemembered() {
    db.run("CREATE SEQUENCE s");
    warm(POINT, 1);
    String next = "SELECT nextval('s') + $1";
    warm(next, 1);
    db.run("BEGIN; UPDATE u SET label = 'new' WHERE id = 1");
    assertThat(rows(POINT, 1)).containsExactly("1|new");
    db.run("ROLLBACK");
    assertThat(rows(POINT, 1)).containsExactly("1|l1");
    assertThat(Long.parseLong(rows(next, 1).getFirst()) + 1)
        .isEqualTo(Long.parseLong(rows(next, 1).getFirst()));
    db.run("SET plan_cache_mode = force_generic_plan");
    String count = "SELECT count(*) + $1 FROM sluice_queries";
    assertThat(rows(count, 1)).isNotEqualTo(rows(count, 1));
  }

  @Test
  void aFileIsLookedAtEachTime(@TempDir Path directory) throws IOException {
    db.run("SET plan_cache_mode = force_generic_plan");
    Path file = directory.resolve("a.csv");
    String query = "SELECT * FROM '" + file + "'";
    Files.writeString(file, "a\n1\n");
    assertThat(rows(query)).containsExactly("1");
    Files.writeString(file, "a,b\n2,x\n");
    assertThat(rows(query)).containsExactly("2|x");
  }

  @Test
  void definitionsChangeThePlan() {
    Map<String, String> changes = new LinkedHashMap<>();
    changes.put("ALTER TABLE u ADD COLUMN n integer DEFAULT 5", "1|l1|5");
    changes.put("ALTER TABLE u DROP COLUMN label", "1|5");
    changes.put("TRUNCATE u; INSERT INTO u VALUES (1, 6)", "1|6");
    changes.put("ALTER TABLE u RENAME TO old; CREATE VIEW u AS SELECT id, 7 FROM old", "1|7");
    changes.put("CREATE OR REPLACE VIEW u AS SELECT id, 8 FROM old", "1|8");
    changes.put("CREATE SCHEMA sluice; CREATE TABLE sluice.u AS SELECT 1 AS id, 9", "1|9");
    try (Guest other = new Guest(db.database, Catalog.ADMINISTRATOR)) {
      changes.forEach(
          (change, expected) -> {
            warm(POINT, 1);
            other.run(change);
            assertThat(rows(POINT, 1)).as(change).containsExactly(expected);
          });
    }
    warm(POINT, 1);
    db.run("BEGIN; CREATE TEMP TABLE u AS SELECT 1 AS id, 10");
    assertThat(warm(POINT, 1)).containsExactly("1|10");
    db.run("ROLLBACK");
    assertThat(warm(POINT, 1)).containsExactly("1|9");
    db.run("DROP TABLE u; DROP VIEW u");
    assertThat(outcome(db.session, POINT, 1)).contains("UNDEFINED_TABLE");
  }

  @Test
  void newConstraintsAndDefaultsHold() {
    db.run("CREATE TABLE w (a integer, b integer DEFAULT 1)");
    String insert = "INSERT INTO w (a) VALUES (?) RETURNING b";
    warm(insert, 1);
    db.run("ALTER TABLE w ALTER b SET DEFAULT 2");
    assertThat(warm(insert, 1)).containsExactly("2");
    db.run("ALTER TABLE w ADD CHECK (a > 0)");
    assertThat(outcome(db.session, insert, -1)).contains("CHECK_VIOLATION");
    warm(insert, 1);
    db.run("BEGIN READ ONLY");
    assertThat(outcome(db.session, insert, 1)).contains("READ_ONLY_SQL_TRANSACTION");
    assertThat(outcome(db.session, insert, 1)).contains("IN_FAILED_SQL_TRANSACTION");
  }

  @Test
  void functionsChangeThePlan() {
    db.run("CREATE FUNCTION f(x integer) RETURNS integer LANGUAGE sql RETURN x + 1");
    db.database
        .functions()
        .register(JavaFunction.of("j", LongUnaryOperator.class, x -> x + 10).immutable());
    String query = "SELECT f(id), j(1) FROM u WHERE id = ?";
    assertThat(warm(query, 1)).containsExactly("2|11");
    db.run("CREATE OR REPLACE FUNCTION f(x integer) RETURNS integer LANGUAGE sql RETURN x + 2");
    assertThat(warm(query, 1)).containsExactly("3|11");
    db.database
        .functions()
        .register(JavaFunction.of("j", LongUnaryOperator.class, x -> x + 20).immutable());
    assertThat(rows(query, 1)).containsExactly("3|21");
  }

  @Test
  void settingsChangeThePlan() {
    db.run("CREATE SCHEMA s; CREATE TABLE s.u AS SELECT 1 AS id, 'other'; SET my.mark = a");
    String query =
        "SELECT current_setting('my.mark'), extract(epoch FROM timestamptz '1970-01-02')::integer, * FROM u WHERE id = ?";
    assertThat(warm(query, 1)).containsExactly("a|86400|1|l1");
    db.run("SET search_path = s");
    assertThat(warm(query, 1)).containsExactly("a|86400|1|other");
    db.run("SET TimeZone = 'Europe/Berlin'");
    assertThat(warm(query, 1)).containsExactly("a|82800|1|other");
    db.run("BEGIN; SET LOCAL my.mark = b");
    assertThat(warm(query, 1)).containsExactly("b|82800|1|other");
    db.run("COMMIT");
    assertThat(rows(query, 1)).containsExactly("a|82800|1|other");
  }

  @Test
  void rightsAreLostAtOnce() {
    db.run("CREATE USER ann; CREATE ROLE readers; GRANT SELECT ON u TO readers");
    String query = "SELECT label FROM u WHERE id = 1";
    for (String start : List.of("", "BEGIN")) {
      for (String loss : List.of("REVOKE readers FROM ann", "REVOKE SELECT ON u FROM readers")) {
        db.run("GRANT readers TO ann; GRANT SELECT ON u TO readers");
        try (Guest ann = new Guest(db.database, "ann")) {
          ann.run("SET plan_cache_mode = force_generic_plan;" + start);
          assertThat(ann.rows(query)).isEqualTo(ann.rows(query)).containsExactly("l1");
          db.run(loss);
          ann.isDenied(query);
        }
      }
    }
  }

  @Test
  void onlyALargeChangeOfSizeOrAnalyzePlansAJoinAgain() {
    String join = "SELECT label FROM t JOIN u ON g = u.id WHERE t.id = ?";
    for (String change :
        List.of(
            "INSERT INTO u VALUES (7, 'x')",
            "INSERT INTO u SELECT generate_series(8, 999)",
            "DELETE FROM u WHERE id > 6",
            "ANALYZE")) {
      warm(join, 8);
      db.run(change);
      long before = reuseCount();
      assertThat(rows(join, 9)).containsExactly("l2");
      assertThat(reuseCount() - before).as(change).isEqualTo(change.contains("VALUES") ? 1 : 0);
    }
  }

  @Test
  void executeReusesThePlanOfItsStatement() {
    db.run("PREPARE q AS SELECT label FROM u WHERE id = $1");
    for (int id = 0; id < 7; id++) {
      assertThat(db.rows("EXECUTE q(" + id + ")")).containsExactly("l" + id);
    }
    assertThat(reuseCount()).isPositive();
    db.run("DEALLOCATE q");
    assertThat(db.failure("EXECUTE q(1)").state()).isEqualTo(SqlState.INVALID_SQL_STATEMENT_NAME);
    db.run("PREPARE q AS SELECT -id FROM u WHERE id = $1");
    assertThat(db.rows("EXECUTE q(1)")).containsExactly("-1");
  }

  private long reuseCount() {
    return ((LocalSession) db.session).plans().reuseCount();
  }

  /// Runs the statement until its plan has been reused a few times, and returns the rows of its
  /// first run.
  private List<String> warm(String sql, Object... values) {
    List<String> first = rows(sql, values);
    long before = reuseCount();
    for (int run = 0; run < 100 && reuseCount() < before + 5; run++) {
      rows(sql, values);
    }
    assertThat(reuseCount()).as(sql).isGreaterThan(before);
    return first;
  }

  private List<String> rows(String sql, Object... values) {
    try (Result result =
        db.session.execute(
            sql,
            Arrays.stream(values).map(ReusedPlansTest::literal).toList(),
            new Cancellation())) {
      return Duck.comparable(TestDatabase.cells(result));
    }
  }

  private static String outcome(Session session, String sql, Object value) {
    try (Result result = session.execute(sql, List.of(literal(value)), new Cancellation())) {
      return result.fields() + " " + TestDatabase.cells(result);
    } catch (SluiceException failure) {
      assertThat(failure.state()).as(sql).isNotEqualTo(SqlState.INTERNAL_ERROR);
      return failure.report().toString();
    }
  }

  private static Expr.Literal literal(Object value) {
    return switch (value) {
      case Integer number -> new Expr.Literal(SqlType.INTEGER, number.longValue());
      case Long _ -> new Expr.Literal(SqlType.BIGINT, value);
      case Double _ -> new Expr.Literal(SqlType.DOUBLE, value);
      case BigDecimal _ -> new Expr.Literal(SqlType.NUMERIC, value);
      case null, default -> new Expr.Literal(SqlType.UNKNOWN, value);
    };
  }
}
