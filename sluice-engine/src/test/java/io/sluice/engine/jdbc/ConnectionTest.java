package io.sluice.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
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
            "?colour=red", "42704",
            "shop", "0A000")
        .forEach(
            (rest, state) ->
                assertThatThrownBy(() -> DriverManager.getConnection("jdbc:sluice:" + rest), rest)
                    .hasFieldOrPropertyWithValue("SQLState", state));
  }

  @Test
  void saysWhatIsNotBuilt() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:")) {
      assertThatThrownBy(() -> connection.setAutoCommit(false))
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
      try (ResultSet schemas = about.getSchemas();
          ResultSet keys = about.getPrimaryKeys(null, null, "t")) {
        assertThat(schemas.next()).isTrue();
        assertThat(schemas.getString("table_schem")).isEqualTo("public");
        assertThat(keys.getMetaData().getColumnLabel(4)).isEqualTo("COLUMN_NAME");
        assertThat(keys.next()).isFalse();
      }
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

  private static String value(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }
}
