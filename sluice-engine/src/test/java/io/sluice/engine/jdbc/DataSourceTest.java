package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.ConnectionTest.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class DataSourceTest {
  @Test
  void keepsItsDatabaseBetweenConnections() throws SQLException {
    SluiceDataSource source = new SluiceDataSource();
    try (Connection first = source.getConnection()) {
      first.createStatement().execute("CREATE TABLE t AS SELECT 7");
    }
    try (Connection last = source.getConnection("any", "one")) {
      source.close();
      source.close();

      assertThat(lines(last.createStatement().executeQuery("TABLE t"), 1)).containsExactly("7");
      assertThatThrownBy(source::getConnection).hasFieldOrPropertyWithValue("SQLState", "08003");
    }
  }

  @Test
  void closingReleasesANamedDatabase() throws SQLException {
    String url = "jdbc:sluice:mem:source";
    try (SluiceDataSource source = new SluiceDataSource(url);
        Connection connection = source.getConnection()) {
      connection.createStatement().execute("CREATE TABLE t (i integer)");
    }
    try (Connection later = DriverManager.getConnection(url)) {
      assertThat(later.getMetaData().getTables(null, "public", "t", null).next()).isFalse();
    }
  }

  @Test
  void refusesAnotherDriversUrl() {
    assertThatThrownBy(new SluiceDataSource("jdbc:h2:")::getConnection)
        .hasFieldOrPropertyWithValue("SQLState", "22023");
  }
}
