package io.sluice.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(ints = {1, 3})
class BatchTest {
  private final Connection connection;
  private final Statement statement;

  BatchTest(int nodes) throws SQLException {
    connection = DriverManager.getConnection("jdbc:sluice:?threads=3&nodes=" + nodes);
    statement = connection.createStatement();
    statement.execute(
        "CREATE TABLE t (n serial, id integer PRIMARY KEY CHECK (id <> -1), name varchar(5) NOT NULL DEFAULT 'none') DISTRIBUTE BY HASH (id)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void anInsertIsOneStatementWhoseKeysComeInOrder() throws SQLException {
    int rows = 70_000;
    statement.execute("SET preserve_insertion_order = off");
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO t (id) VALUES (-2 * ?)", new String[] {"n", "id", "name"})) {
      for (int i = 1; i <= rows; i++) {
        add(insert, i);
      }
      assertThat(Arrays.stream(insert.executeBatch()).filter(count -> count == 1).count())
          .isEqualTo(rows);
      assertThat(
              lines(insert.getGeneratedKeys())
                  .equals(
                      IntStream.rangeClosed(1, rows)
                          .mapToObj(i -> i + " " + -2 * i + " none")
                          .toList()))
          .isTrue();
      assertThat(insert.executeBatch()).isEmpty();
    }
    assertThat(insertCount()).isEqualTo(1);
  }

  @Test
  void theRowAtFaultFailsInItsTurn() throws SQLException {
    Map<List<Object>, String> faults =
        Map.of(
            List.of(3, "x"),
            "23505",
            List.of(-1, "x"),
            "23514",
            Arrays.asList(37, null),
            "23502",
            List.of(37, "too long"),
            "22001",
            List.of(37, "a\0"),
            "22021",
            List.of(1L << 40, "x"),
            "22003",
            List.of(true, "x"),
            "42804");
    for (var fault : faults.entrySet()) {
      for (boolean isAutoCommit : List.of(true, false)) {
        statement.execute("TRUNCATE t");
        connection.setAutoCommit(isAutoCommit);
        try (PreparedStatement insert =
            connection.prepareStatement("INSERT INTO t (id, name) VALUES (?, ?)")) {
          for (int i = 0; i < 60; i++) {
            add(insert, i == 37 ? fault.getKey().toArray() : new Object[] {i, "ok"});
          }
          BatchUpdateException failure =
              catchThrowableOfType(BatchUpdateException.class, insert::executeBatch);
          assertThat(failure.getSQLState()).isEqualTo(fault.getValue());
          assertThat(failure.getUpdateCounts()).hasSize(37).containsOnly(1);
        }
        if (!isAutoCommit) {
          assertThat(catchThrowableOfType(SQLException.class, connection::commit).getSQLState())
              .isEqualTo("25P02");
          connection.setAutoCommit(true);
        }
        assertThat(query("SELECT count(*) FROM t")).containsExactly(isAutoCommit ? "37" : "0");
      }
    }
  }

  @Test
  void eachTypeIsStoredAsASingleInsertStoresIt() throws SQLException {
    Map<String, List<Object>> columns = new LinkedHashMap<>();
    columns.put(
        "smallint",
        List.of(1, 2, " 3 ", "4", 5.5, 6.5, new BigDecimal("7.5"), new BigDecimal("80.25")));
    columns.put(
        "numeric(6, 2)",
        List.of(
            new BigDecimal("1.005"), new BigDecimal("1E+3"), "2.555", "1e2", 3L, 4L, 0.125, 0.1));
    columns.put(
        "numeric",
        List.of(
            new BigDecimal("1.50"),
            new BigDecimal("123456789012345678901234.5"),
            "0.10",
            "7",
            1,
            20));
    columns.put("real", List.of(0.1, 0.2, 0.1f, 0.3f, "NaN", "1e3"));
    columns.put("char(3)", List.of("a", "abc  ", "é", "", 1, 22));
    columns.put(
        "text", List.of("a ", "", true, false, new BigDecimal("1.50"), new BigDecimal("2.0")));
    columns.put("boolean", List.of(true, false, "yes", "0"));
    columns.put("bytea", List.of(new byte[] {0, 1}, new byte[0], "\\x00ff", "ab"));
    columns.put(
        "date", List.of(LocalDate.MAX, LocalDate.of(2020, 2, 29), "epoch", "2020-01-02 03:04"));
    columns.put(
        "timestamp(0)",
        List.of(
            Timestamp.valueOf("2020-01-02 03:04:05.6"),
            "-infinity",
            Instant.EPOCH,
            Instant.ofEpochMilli(1500)));
    columns.put(
        "timestamptz",
        List.of(
            Timestamp.valueOf("2020-01-02 03:04:05.6"),
            "2020-06-01",
            LocalDate.EPOCH,
            LocalDate.of(2020, 6, 1)));
    columns.put("interval", List.of("1 day", "90", Duration.ofHours(25), Duration.ZERO));
    columns.put(
        "uuid",
        List.of(
            new UUID(1, 2), new UUID(3, 4), new UUID(5, 6).toString(), new UUID(7, 8).toString()));
    columns.put("jsonb", List.of("{\"b\": 1,  \"a\": 2}", "null"));
    columns.put("integer[]", List.of(new int[] {1, 2}, new int[0], "{3,NULL}", "{}"));
    statement.execute("SET TimeZone = 'Asia/Tokyo'");
    for (var column : columns.entrySet()) {
      statement.execute("DROP TABLE IF EXISTS v; CREATE TABLE v (x %s)".formatted(column.getKey()));
      List<Object> values = new ArrayList<>(column.getValue());
      values.add(0, null);
      values.add(2, null);
      try (PreparedStatement insert = connection.prepareStatement("INSERT INTO v VALUES (?)")) {
        for (Object value : values) {
          add(insert, new Object[] {value});
          insert.executeUpdate();
        }
        List<String> single = query("SELECT x FROM v");
        statement.execute("TRUNCATE v");
        long before = insertCount();
        insert.executeBatch();
        assertThat(query("SELECT x FROM v")).as(column.getKey()).isEqualTo(single);
        assertThat(insertCount() - before)
            .as(column.getKey())
            .isLessThanOrEqualTo(values.size() / 2 - 1);
      }
    }
  }

  @Test
  void laterEntriesSeeEarlierOnes() throws SQLException {
    statement.execute("CREATE TABLE c (k integer PRIMARY KEY, v integer)");
    statement.execute(
        "CREATE FUNCTION size() RETURNS bigint LANGUAGE sql RETURN (SELECT count(*) FROM c)");
    assertThat(batch("INSERT INTO c VALUES (?, (SELECT count(*) FROM c))", 1, 2))
        .containsExactly(1, 1);
    assertThat(batch("INSERT INTO c VALUES (?, size())", 3, 4)).containsExactly(1, 1);
    assertThat(batch("INSERT INTO c VALUES (?, 9) ON CONFLICT DO NOTHING", 4, 5, 5))
        .containsExactly(0, 1, 0);
    assertThat(batch("UPDATE c SET v = v + 10 WHERE k <= ?", 0, 1, 2)).containsExactly(0, 1, 2);
    String upsert = "INSERT INTO c VALUES (?, 0) ON CONFLICT (k) DO UPDATE SET v = c.v + 100";
    assertThat(batch(upsert, 5, 6, 6)).containsExactly(1, 1, 1);
    long before = insertCount();
    assertThat(batch(upsert, 3, 7)).containsExactly(1, 1);
    assertThat(insertCount()).isEqualTo(before + 1);
    assertThat(batch("INSERT INTO c VALUES (?, 0) ON CONFLICT (k) DO UPDATE SET k = c.k + 1", 7, 8))
        .containsExactly(1, 1);
    assertThat(query("SELECT * FROM c ORDER BY k"))
        .containsExactly("1 20", "2 11", "3 102", "4 3", "5 109", "6 100", "9 0");
  }

  @Test
  void aRefusedAttemptLeavesTheTransactionWhole() throws SQLException {
    statement.execute("CREATE TABLE d (day date) DISTRIBUTE BY REPLICATION");
    connection.setAutoCommit(false);
    assertThat(batch("INSERT INTO d VALUES (?)", "2020-01-01", "today")).containsExactly(1, 1);
    assertThat(batch("INSERT INTO d VALUES (?)", "2020-01-01", "2020-01-02")).containsExactly(1, 1);
    connection.commit();
    assertThat(query("SELECT count(*), count(*) FILTER (WHERE day > '2021-01-01') FROM d"))
        .containsExactly("4 1");
  }

  @Test
  void anAppenderInsertsAsItGoes() throws SQLException {
    statement.execute("CREATE SCHEMA s; CREATE TABLE s.\"A ? b\" (x bigint, y text)");
    int rows = 270_000;
    try (Appender appender = connection.unwrap(Appenders.class).openIn("s", "A ? b")) {
      for (long i = 0; i < rows; i++) {
        appender.append(i).append(i % 2 == 0 ? null : "odd").endRow();
      }
      assertThat(appender.insertedRows()).isPositive();
      assertThatThrownBy(() -> appender.appendRow(1)).hasMessageContaining("takes 2 values");
      assertThatThrownBy(() -> appender.appendRow(1, 2, 3)).hasMessageContaining("takes 2 values");
    }
    assertThat(query("SELECT count(*), count(y), sum(x) FROM s.\"A ? b\""))
        .containsExactly(rows + " " + rows / 2 + " " + rows * (rows - 1L) / 2);
  }

  @Test
  void anAppenderNamesTheRowAtFault() throws SQLException {
    Appenders appenders = connection.unwrap(Appenders.class);
    assertThat(
            catchThrowableOfType(SQLException.class, () -> appenders.open("t", "nope"))
                .getSQLState())
        .isEqualTo("42703");
    try (Appender appender = appenders.open("t", "id")) {
      appender.appendRow(1).flush();
      appender.appendRow(2).appendRow(1).appendRow(3);
      assertThatThrownBy(appender::flush)
          .isInstanceOf(SQLIntegrityConstraintViolationException.class)
          .hasMessageContaining("appended row 3");
      assertThat(appender.insertedRows()).isEqualTo(2);
      assertThatThrownBy(() -> appender.append(4)).hasMessageContaining("closed");
    }
    assertThat(query("SELECT id, name FROM t ORDER BY id")).containsExactly("1 none", "2 none");
  }

  private int[] batch(String sql, Object... values) throws SQLException {
    try (PreparedStatement prepared = connection.prepareStatement(sql)) {
      for (Object value : values) {
        add(prepared, value);
      }
      return prepared.executeBatch();
    }
  }

  private static void add(PreparedStatement prepared, Object... row) throws SQLException {
    for (int i = 0; i < row.length; i++) {
      prepared.setObject(i + 1, row[i]);
    }
    prepared.addBatch();
  }

  private long insertCount() throws SQLException {
    return Long.parseLong(
        query("SELECT count(*) FROM sluice_queries WHERE query LIKE 'INSERT%'").getFirst());
  }

  private List<String> query(String sql) throws SQLException {
    return lines(statement.executeQuery(sql));
  }

  private static List<String> lines(ResultSet rows) throws SQLException {
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner line = new StringJoiner(" ");
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        line.add(rows.getString(column));
      }
      lines.add(line.toString());
    }
    return lines;
  }
}
