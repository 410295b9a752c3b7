package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What the embedded driver answers, beside what PostgreSQL's driver answers of PostgreSQL.
class DriverParityTest {
  private interface Probe {
    Object ask(Connection connection) throws SQLException;
  }

  private static final String SCHEMA =
      """
      CREATE ROLE reader;
      CREATE SCHEMA s;
      CREATE TABLE s.orders (id bigint GENERATED ALWAYS AS IDENTITY, shop smallint DEFAULT 1,
        total numeric(10, 2) NOT NULL, note text, code varchar(5) UNIQUE, fixed char(2), day date,
        at timestamp, clock time, span interval, share real, ratio float8, data bytea, tag uuid,
        doc jsonb, sizes integer[], PRIMARY KEY (shop, id));
      CREATE INDEX by_day ON s.orders (day DESC, total);
      CREATE TABLE s."Or_ders" (i integer);
      CREATE VIEW s.totals AS SELECT total FROM s.orders;
      GRANT SELECT, DELETE ON s.orders TO reader;
      GRANT INSERT ON s.orders TO PUBLIC;
      CREATE FUNCTION s.twice(x integer) RETURNS bigint RETURN 2 * x;
      """;

  private static Postgres postgres;
  private static Connection expected;
  private static Connection actual;

  @BeforeAll
  static void start(@TempDir Path scratch) throws Exception {
    postgres = new Postgres(scratch);
    expected = postgres.newDatabase();
    actual = DriverManager.getConnection("jdbc:sluice:?timezone=UTC");
    expected.createStatement().execute(SCHEMA);
    actual.createStatement().execute(SCHEMA);
  }

  @AfterAll
  static void stop() throws Exception {
    try (Postgres _ = postgres;
        Connection _ = expected;
        Connection _ = actual) {}
  }

  @Test
  void metadata() {
    String[] kinds = {"TABLE", "VIEW"};
    compare(db -> rows(db.getMetaData().getSchemas(db.getCatalog(), "s"), 1));
    compare(db -> rows(db.getMetaData().getTables(db.getCatalog(), "s", null, kinds), 2, 3, 4, 5));
    compare(db -> rows(db.getMetaData().getTables(null, null, "Or\\_%", kinds), 3));
    compare(db -> rows(db.getMetaData().getTables(null, "", "%", kinds), 3));
    compare(db -> rows(db.getMetaData().getTables("other", "s", "%", kinds), 3));
    compare(
        db ->
            rows(
                db.getMetaData().getColumns(null, "s", "%s", "%"),
                2,
                3,
                4,
                5,
                7,
                11,
                12,
                13,
                17,
                18,
                23,
                24));
    compare(db -> rows(db.getMetaData().getColumns(null, "s", "orders", "%t%"), 4, 6));
    compare(
        db ->
            rows(db.getMetaData().getPrimaryKeys(null, "s", "orders"), 2, 3, 4, 5, 6).stream()
                .sorted()
                .toList());
    compare(db -> rows(db.getMetaData().getPrimaryKeys(null, "s", "order_"), 4));
    compare(
        db ->
            rows(
                    db.getMetaData().getBestRowIdentifier(null, "s", "orders", 2, false),
                    1,
                    2,
                    3,
                    4,
                    5,
                    7,
                    8)
                .stream()
                .sorted()
                .toList());
    compare(
        db ->
            rows(
                db.getMetaData().getIndexInfo(null, "s", "orders", false, true),
                2,
                3,
                4,
                6,
                7,
                8,
                9,
                10,
                13));
    compare(db -> rows(db.getMetaData().getIndexInfo(null, "s", "orders", true, true), 6, 9));
    compare(db -> rows(db.getMetaData().getFunctions(null, "s", "%"), 2, 3, 4, 5));
    compare(
        db -> rows(db.getMetaData().getFunctionColumns(null, "s", "%", "%"), 2, 3, 4, 5, 6, 7, 15));
    compare(
        db ->
            rows(db.getMetaData().getTablePrivileges(null, "s", "orders"), 5, 6, 7).stream()
                .filter(row -> row.matches("(reader|PUBLIC).*"))
                .toList());
  }

  /// PostgreSQL's driver leaves out what a column has through its table, unlike the server.
  @Test
  void columnPrivileges() throws SQLException {
    List<String> granted =
        rows(
            expected
                .createStatement()
                .executeQuery(
                    """
        SELECT column_name, grantee, privilege_type, is_grantable
        FROM information_schema.column_privileges
        WHERE table_name = 'orders' AND column_name = 'id' AND grantee IN ('reader', 'PUBLIC')
        """));

    assertThat(
            rows(actual.getMetaData().getColumnPrivileges(null, "s", "orders", "id"), 4, 6, 7, 8))
        .filteredOn(row -> row.matches("id (reader|PUBLIC) .*"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(granted);
  }

  @Test
  void descriptions() {
    compare(
        db -> {
          PreparedStatement query =
              db.prepareStatement(
                  "SELECT *, 1 + shop AS next FROM s.orders WHERE id = ? AND note = ? AND day < ? AND shop = ANY (?) LIMIT ?");
          List<Object> facts = new ArrayList<>();
          ParameterMetaData parameters = query.getParameterMetaData();
          for (int i = 1; i <= parameters.getParameterCount(); i++) {
            facts.add(
                List.of(
                    parameters.getParameterType(i),
                    parameters.getParameterTypeName(i),
                    parameters.getParameterClassName(i),
                    parameters.getParameterMode(i)));
          }
          ResultSetMetaData columns = query.getMetaData();
          for (int i = 1; i <= columns.getColumnCount(); i++) {
            facts.add(
                List.of(
                    columns.getColumnLabel(i),
                    columns.getColumnType(i),
                    columns.getTableName(i),
                    columns.getPrecision(i),
                    columns.isAutoIncrement(i)));
          }
          return facts;
        });
  }

  @Test
  void escapes() {
    String moment = "{ts '2024-02-29 13:14:15'}";
    Stream.concat(
            Stream.of(
                    "dayofmonth dayofweek dayofyear hour minute month quarter week year".split(" "))
                .map(name -> "{fn %s(%s)}".formatted(name, moment)),
            Stream.of(
                "{d '2024-02-29'}, {t '01:02:03'}, " + moment,
                "{fn log(1.0::float8)}, {fn truncate(2.78, 1)}, {fn ceiling(1.5)}, {fn mod(7, 4)}",
                "{fn char(65)}, {fn concat('a', NULL)}, {fn insert('abcd', 2, 2, 'X')}, {fn length('a ')}",
                "{fn lcase('AB')}, {fn ucase({fn left('abc', 2)})}, {fn locate('b', 'abc')}, {fn space(2)}",
                "{fn substring('abcd', 2, 2)}, {fn ltrim(' a')}, {fn ifnull(NULL, 1)}, '{fn pi()}'",
                "{fn timestampadd(SQL_TSI_DAY, 2, %s)}".formatted(moment),
                "'a%' LIKE 'a!%' {escape '!'}",
                "* FROM {oj (SELECT 1 AS a) x LEFT OUTER JOIN (SELECT 2 AS b) y ON a = b}"))
        .forEach(list -> compare(db -> rows(db.createStatement().executeQuery("SELECT " + list))));
  }

  @Test
  void transactionsAndMisuse() {
    compare(
        db -> {
          List<String> states = new ArrayList<>();
          Statement statement = db.createStatement();
          states.add(stateOf(db::setSavepoint));
          states.add(stateOf(() -> statement.executeQuery("SET application_name = 'x'")));
          states.add(db.getClientInfo("ApplicationName"));
          states.add(stateOf(() -> statement.executeUpdate("SELECT 1")));
          db.setAutoCommit(false);
          Savepoint first = db.setSavepoint();
          Savepoint second = db.setSavepoint("second");
          states.add(stateOf(() -> db.setReadOnly(true)));
          states.add(
              stateOf(() -> db.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED)));
          states.add(stateOf(() -> statement.execute("SELECT 1 / 0")));
          states.add(stateOf(() -> statement.execute("SELECT 1")));
          states.add("valid: " + db.isValid(0));
          states.add(stateOf(() -> db.rollback(first)));
          states.add(stateOf(() -> db.rollback(first)));
          states.add(stateOf(() -> db.releaseSavepoint(second)));
          db.rollback();
          db.setAutoCommit(true);
          return states;
        });
  }

  private static String stateOf(ThrowingCallable action) {
    return catchThrowable(action) instanceof SQLException failure ? failure.getSQLState() : "ok";
  }

  private static void compare(Probe probe) {
    try {
      assertThat(probe.ask(actual)).isEqualTo(probe.ask(expected));
    } catch (SQLException failure) {
      throw new AssertionError(failure);
    }
  }

  /// @param columns none for all
  private static List<String> rows(ResultSet rows, int... columns) throws SQLException {
    int[] wanted =
        columns.length > 0
            ? columns
            : IntStream.rangeClosed(1, rows.getMetaData().getColumnCount()).toArray();
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner line = new StringJoiner(" ");
      for (int column : wanted) {
        line.add(rows.getString(column));
      }
      lines.add(line.toString());
    }
    return lines;
  }
}
