package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.ConnectionTest.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class GeneratedKeysTest {
  private static final String TABLE =
      "CREATE TABLE a_b (id serial, \"Name\" text, n int GENERATED ALWAYS AS IDENTITY (START 7), PRIMARY KEY (n, id))";

  @Test
  void aBatchReturnsTheKeysOfAllItsRows() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:?nodes=2");
        Statement statement = connection.createStatement();
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO a_b (\"Name\") VALUES (?) -- one", new String[] {"id", "Name"})) {
      statement.execute(TABLE);
      for (String name : List.of("x", "y")) {
        insert.setString(1, name);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).containsExactly(1, 1);
      assertThat(lines(insert.getGeneratedKeys(), 1, 2)).containsExactly("1 x", "2 y");
      assertThat(insert.executeUpdate()).isEqualTo(1);
      assertThat(lines(insert.getGeneratedKeys(), 1, 2)).containsExactly("3 y");
    }
  }

  @Test
  void onlyAStatementThatChangesRowsHasKeys() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:");
        Statement statement = connection.createStatement()) {
      int wanted = Statement.RETURN_GENERATED_KEYS;
      assertThat(statement.execute(TABLE, wanted)).isFalse();
      assertThat(statement.getGeneratedKeys().next()).isFalse();
      assertThat(
              statement.executeUpdate(
                  "WITH v(s) AS (VALUES ('x'), ('y')) INSERT INTO a_b (\"Name\") TABLE v;", wanted))
          .isEqualTo(2);
      assertThat(lines(statement.getGeneratedKeys(), 1, 2, 3)).containsExactly("1 x 7", "2 y 8");
      assertThat(statement.executeLargeUpdate("DELETE FROM a_b WHERE id = 1 RETURNING n", wanted))
          .isEqualTo(1);
      assertThat(lines(statement.getGeneratedKeys(), 1)).containsExactly("7");
      assertThat(
              statement.execute(
                  "WITH gone AS (DELETE FROM a_b RETURNING id) SELECT (id) delete FROM gone",
                  wanted))
          .isTrue();
      assertThat(statement.getGeneratedKeys().next()).isFalse();
      assertThatThrownBy(
              () -> statement.execute("INSERT INTO a_b DEFAULT VALUES", new String[] {"missing"}))
          .hasFieldOrPropertyWithValue("SQLState", "42703");
    }
  }

  @Test
  void describesKeysAndIndexes() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          TABLE
              + "; CREATE INDEX by_name ON a_b (\"Name\" DESC); CREATE TABLE axb (k int PRIMARY KEY)");
      DatabaseMetaData about = connection.getMetaData();
      assertThat(lines(about.getPrimaryKeys(null, "public", "a_b"), 3, 4, 5, 6))
          .containsExactly("a_b id 2 a_b_pkey", "a_b n 1 a_b_pkey");
      assertThat(lines(about.getIndexInfo(null, null, "a_b", false, true), 4, 6, 8, 9, 10))
          .containsExactly("f a_b_pkey 1 n A", "f a_b_pkey 2 id A", "t by_name 1 Name D");
      assertThat(lines(about.getIndexInfo(null, null, "a_b", true, true), 6))
          .containsOnly("a_b_pkey");
      assertThat(lines(about.getColumns(null, null, "a\\_b", null), 4, 23))
          .containsExactly("id YES", "Name NO", "n YES");
    }
  }
}
