package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.ConnectionTest.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Constraints and sequences in a directory that is opened again.
class StoredSchemaTest {
  private static final String SCHEMA =
      """
      CREATE SEQUENCE s; CREATE SEQUENCE again; CREATE SEQUENCE placed;
      CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, a int CHECK (a > 0) UNIQUE);
      INSERT INTO t (a) SELECT * FROM generate_series(1, 10000);
      ALTER TABLE t RENAME a TO b;
      SELECT nextval('s'), nextval('again'), setval('placed', 50, false);
      ALTER SEQUENCE again RESTART 7;
      BEGIN; ALTER SEQUENCE s RESTART; SELECT nextval('s'); ROLLBACK
      """;

  @TempDir Path folder;

  @Test
  void aCloseLeavesNoGap() throws SQLException {
    try (Connection connection = open("db");
        Statement statement = connection.createStatement()) {
      statement.execute(SCHEMA);
    }
    try (Connection connection = open("db");
        Statement statement = connection.createStatement()) {
      assertThat(next(statement)).containsExactly(10_001, 2, 7, 50);
      for (var failure :
          Map.of("(b) VALUES (0)", "23514", "(b) VALUES (5)", "23505", "VALUES (1, 1)", "428C9")
              .entrySet()) {
        assertThatThrownBy(() -> statement.execute("INSERT INTO t " + failure.getKey()))
            .hasFieldOrPropertyWithValue("SQLState", failure.getValue());
      }
    }
  }

  /// A copy of an open directory is what a crash would leave.
  @Test
  void aCrashRepeatsNoValue() throws SQLException, IOException {
    try (Connection connection = open("db");
        Statement statement = connection.createStatement()) {
      statement.execute(
          SCHEMA
              + "; BEGIN; CREATE SEQUENCE lost; SELECT nextval('lost'); INSERT INTO t (b) VALUES (20000)");
      Path source = folder.resolve("db");
      try (Stream<Path> files = Files.walk(source)) {
        for (Path file : files.toList()) {
          Files.copy(file, folder.resolve("copy").resolve(source.relativize(file)));
        }
      }
    }
    try (Connection connection = open("copy");
        Statement statement = connection.createStatement()) {
      long[] next = next(statement);
      assertThat(next[0]).isGreaterThan(10_001);
      assertThat(next[1]).isBetween(2L, 34L);
      assertThat(next).endsWith(7, 50);
      for (int i = 0; i < 4; i++) {
        statement.execute("CREATE SEQUENCE fresh" + i);
        assertThat(lines(statement.executeQuery("SELECT nextval('fresh" + i + "')"), 1))
            .containsExactly("1");
      }
    }
  }

  private Connection open(String name) throws SQLException {
    return DriverManager.getConnection("jdbc:sluice:" + folder.resolve(name) + "?nodes=2");
  }

  private static long[] next(Statement statement) throws SQLException {
    ResultSet row =
        statement.executeQuery(
            "INSERT INTO t DEFAULT VALUES RETURNING id, nextval('s'), nextval('again'), nextval('placed')");
    return Arrays.stream(lines(row, 1, 2, 3, 4).getFirst().split(" "))
        .mapToLong(Long::parseLong)
        .toArray();
  }
}
