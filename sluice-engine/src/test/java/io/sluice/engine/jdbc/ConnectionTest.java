package io.sluice.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class ConnectionTest {
  @Test
  void eachPlainConnectionHasItsOwnDatabase() throws SQLException {
    try (Connection one = DriverManager.getConnection("jdbc:sluice:");
        Connection other = DriverManager.getConnection("jdbc:sluice:")) {
      one.createStatement().execute("CREATE TABLE t (i integer)");

      assertThatThrownBy(() -> value(other, "SELECT * FROM t"))
          .isInstanceOf(SQLSyntaxErrorException.class)
          .hasFieldOrPropertyWithValue("SQLState", "42P01");
    }
  }

  @Test
  void aNamedDatabaseLivesUntilItsLastConnectionCloses() throws SQLException {
    String url = "jdbc:sluice:mem:shop";
    Connection first = DriverManager.getConnection(url + "?nodes=3");
    first.createStatement().execute("CREATE TABLE t AS SELECT 7 AS i");
    try (Connection second = DriverManager.getConnection(url)) {
      first.close();
      first.close();
      assertThat(value(second, "SELECT i FROM t")).isEqualTo("7");
      assertThatThrownBy(() -> DriverManager.getConnection(url + "?nodes=2"))
          .hasMessageContaining("already open with nodes=3");
    }
    try (Connection later = DriverManager.getConnection(url)) {
      assertThatThrownBy(() -> value(later, "SELECT i FROM t"))
          .hasFieldOrPropertyWithValue("SQLState", "42P01");
    }
  }

  @Test
  void takesSettingsFromTheUrlBeforeProperties() throws SQLException {
    var properties = new Properties();
    properties.put("user", "ignored");
    properties.put("threads", 5);
    properties.put("enable_cte_batch_scan", "off");
    try (Connection connection =
        DriverManager.getConnection("jdbc:sluice:?threads=3", properties)) {
      assertThat(value(connection, "SHOW threads")).isEqualTo("3");
      assertThat(value(connection, "SHOW enable_cte_batch_scan")).isEqualTo("off");
    }
  }

  @Test
  void refusesBadUrls() {
    Map.of(
            "?nodes=0", "22023",
            "?nodes=many", "22023",
            "?threads", "22023",
            "?threads=%", "22023",
            "?threads=1';SELECT'", "22023",
            "?colour=red", "42704")
        .forEach(
            (rest, state) ->
                assertThatThrownBy(() -> DriverManager.getConnection("jdbc:sluice:" + rest), rest)
                    .hasFieldOrPropertyWithValue("SQLState", state));
  }

  @Test
  void saysWhatIsNotBuilt() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:")) {
      assertThatThrownBy(
              () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE))
          .isInstanceOf(SQLFeatureNotSupportedException.class)
          .hasFieldOrPropertyWithValue("SQLState", "0A000");
      assertThatThrownBy(
              () ->
                  connection.createStatement(
                      ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY))
          .isInstanceOf(SQLFeatureNotSupportedException.class);
    }
  }

  @Test
  void describesTheDatabase() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:")) {
      DatabaseMetaData about = connection.getMetaData();
      assertThat(about.getDatabaseProductName()).isEqualTo("Sluice");
      try (ResultSet schemas = about.getSchemas(null, "pu%");
          ResultSet keys = about.getPrimaryKeys(null, null, "t")) {
        assertThat(schemas.next()).isTrue();
        assertThat(schemas.getString("table_schem")).isEqualTo("public");
        assertThat(keys.getMetaData().getColumnLabel(4)).isEqualTo("COLUMN_NAME");
        assertThat(keys.next()).isFalse();
      }
    }
  }

  @Test
  void listsTablesAndColumns() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:?search_path=s,public");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE SCHEMA s; CREATE TABLE t (n numeric(5,2) NOT NULL DEFAULT 1, v varchar(3), a int[]); CREATE VIEW v AS TABLE t");
      assertThat(connection.getSchema()).isEqualTo("s");
      DatabaseMetaData about = connection.getMetaData();
      assertThat(lines(about.getTables(null, "s", "%", null), 2, 3, 4))
          .containsExactly("s t TABLE", "s v VIEW");
      assertThat(lines(about.getTables(null, null, null, new String[] {"VIEW", "it's"}), 3))
          .containsExactly("v");
      assertThat(lines(about.getColumns(null, "s", "t", null), 4, 5, 6, 11, 13, 17))
          .containsExactly(
              "n " + Types.NUMERIC + " numeric 0 1 1",
              "v " + Types.VARCHAR + " varchar 1 null 2",
              "a " + Types.ARRAY + " _int4 1 null 3");
      assertThat(lines(about.getColumns(null, "s", "t", "n"), 7, 9)).containsExactly("5 2");
      connection.setSchema("public");
      assertThat(connection.getSchema()).isEqualTo("public");
    }
  }

  @Test
  void parametersAreInTheSessionsZone() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:?timezone=Asia/Tokyo");
        PreparedStatement query = connection.prepareStatement("SELECT ?::text, ?::text")) {
      query.setObject(1, Instant.EPOCH);
      query.setArray(2, connection.createArrayOf("int4", new Integer[] {1, null}));
      assertThat(lines(query.executeQuery(), 1, 2))
          .containsExactly("1970-01-01 09:00:00+09 {1,NULL}");
    }
  }

  @Test
  void commitsAndRollsBackByHand() throws SQLException {
    try (Connection writer = DriverManager.getConnection("jdbc:sluice:mem:manual");
        Connection reader = DriverManager.getConnection("jdbc:sluice:mem:manual");
        Statement statement = writer.createStatement()) {
      String total = "SELECT sum(i) FROM t";
      statement.execute("CREATE TABLE t AS SELECT 1 AS i");
      assertThatThrownBy(writer::commit).hasFieldOrPropertyWithValue("SQLState", "25P01");
      writer.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      assertThat(writer.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
      writer.setAutoCommit(false);
      statement.execute("INSERT INTO t VALUES (2)");
      writer.rollback();
      statement.execute("INSERT INTO t VALUES (4)");
      Savepoint savepoint = writer.setSavepoint("a \"name");
      assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (8); TABLE nowhere"));
      writer.rollback(savepoint);
      assertThat(value(reader, total)).isEqualTo("1");
      writer.commit();
      assertThat(value(reader, total)).isEqualTo("5");

      writer.setReadOnly(true);
      assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (16)"))
          .hasFieldOrPropertyWithValue("SQLState", "25006");
      assertThatThrownBy(writer::commit).hasFieldOrPropertyWithValue("SQLState", "25P02");
      writer.setReadOnly(false);
      statement.execute("INSERT INTO t VALUES (32)");
      writer.setAutoCommit(true);
      assertThat(value(reader, total)).isEqualTo("37");

      writer.setReadOnly(true);
      assertThatThrownBy(() -> statement.execute("DELETE FROM t"))
          .hasFieldOrPropertyWithValue("SQLState", "25006");
    }
  }

  @Test
  void closingEndsItsResults() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:sluice:");
    ResultSet rows =
        connection.createStatement().executeQuery("SELECT * FROM generate_series(1, 1000000000)");
    assertThat(rows.next()).isTrue();
    connection.close();

    assertThat(connection.isValid(0)).isFalse();
    assertThat(rows.isClosed()).isTrue();
    assertThatThrownBy(() -> rows.getLong(1)).hasFieldOrPropertyWithValue("SQLState", "08003");
    assertThatThrownBy(rows::next).isInstanceOf(SQLNonTransientConnectionException.class);
  }

  static List<String> lines(ResultSet rows, int... columns) throws SQLException {
    try (rows) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        List<String> cells = new ArrayList<>();
        for (int column : columns) {
          cells.add(rows.getString(column));
        }
        lines.add(String.join(" ", cells));
      }
      return lines;
    }
  }

  private static String value(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }
}
