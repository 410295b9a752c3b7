package io.sluice.bench.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.bench.Postgres;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// Users run the same statements on Sluice and on PostgreSQL, and must get the same rows, warnings
/// and errors.
class GrantsTest {
  private static final List<String> TABLE_PRIVILEGES =
      List.of("SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE");

  /// On the table `t`, while `open` may be read.
  private static final String STATEMENTS =
      """
      SELECT count(*) FROM t
      SELECT a FROM t WHERE false
      SELECT 1 WHERE EXISTS (SELECT FROM t)
      SELECT (SELECT max(a) FROM t) FROM open
      WITH c AS (TABLE t) SELECT count(*) FROM c
      SELECT count(*) FROM open LEFT JOIN LATERAL (SELECT b FROM t WHERE t.a = open.a) AS l ON true
      SELECT count(*) FROM t TABLESAMPLE BERNOULLI (100)
      CREATE TEMP TABLE copy (LIKE t)
      CREATE TEMP TABLE copy AS TABLE t
      INSERT INTO t VALUES (5, 5)
      INSERT INTO t VALUES (1, 5)
      INSERT INTO t SELECT a + 10, a FROM open RETURNING 1
      INSERT INTO t SELECT a + 10, b FROM t
      INSERT INTO t VALUES (5, 5) RETURNING *
      INSERT INTO t VALUES (5, 5) RETURNING (SELECT new.b)
      INSERT INTO t VALUES (1, 5) ON CONFLICT DO NOTHING
      INSERT INTO t VALUES (1, 5) ON CONFLICT (a) DO NOTHING
      INSERT INTO t VALUES (1, 5) ON CONFLICT ON CONSTRAINT t_pkey DO NOTHING
      INSERT INTO t VALUES (1, 5) ON CONFLICT (a) DO UPDATE SET b = 0
      UPDATE t SET b = 0
      UPDATE t SET a = 7
      UPDATE t SET b = b + 1
      UPDATE t SET b = 0 WHERE a = 1
      UPDATE t SET b = 0 WHERE t IS NOT NULL
      UPDATE t SET b = (SELECT max(a) FROM open WHERE open.a = t.a)
      UPDATE t SET b = open.a FROM open RETURNING open.a
      UPDATE t SET b = 0 RETURNING a
      UPDATE t AS x SET b = 0 RETURNING old.b
      UPDATE t SET b = 0 RETURNING to_json(t)::text
      DELETE FROM t
      DELETE FROM t USING open WHERE open.a = 1 RETURNING 1
      DELETE FROM t WHERE EXISTS (SELECT FROM open WHERE open.a = b)
      DELETE FROM t RETURNING *
      WITH gone AS (DELETE FROM t RETURNING 1) SELECT count(*) FROM gone
      WITH gone AS (DELETE FROM t RETURNING b) SELECT count(*) FROM gone
      WITH added AS (INSERT INTO t VALUES (5, 5)) SELECT 1
      MERGE INTO t USING open ON true WHEN MATCHED THEN UPDATE SET b = open.a
      MERGE INTO t USING open ON t.a = open.a WHEN MATCHED THEN DELETE
      MERGE INTO t USING open ON true WHEN MATCHED AND b > 1 THEN DELETE
      MERGE INTO t USING open ON true WHEN MATCHED THEN DO NOTHING
      MERGE INTO t USING open ON true WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (9, 9)
      MERGE INTO t USING open ON false WHEN NOT MATCHED THEN INSERT VALUES (9, open.a) RETURNING open.a
      MERGE INTO t USING open ON true WHEN MATCHED THEN UPDATE SET b = 0 RETURNING t.a
      MERGE INTO t USING open ON true WHEN MATCHED THEN UPDATE SET b = 0 RETURNING old.b
      TRUNCATE t
      EXPLAIN SELECT * FROM t
      EXPLAIN DELETE FROM t WHERE a = 1
      EXPLAIN ANALYZE UPDATE t SET b = 0
      COPY t TO STDOUT
      COPY (DELETE FROM t RETURNING a) TO STDOUT
      COPY t FROM STDIN
      COPY t FROM '/nonexistent.csv'
      COPY t TO '/nonexistent/t.csv'
      """;

  private static Postgres postgres;

  private final Map<String, Connection> connections = new HashMap<>();
  private final List<String> differences = new ArrayList<>();
  private final Served served = new Served();

  @BeforeAll
  static void startPostgres(@TempDir Path scratch) throws Exception {
    postgres = new Postgres(scratch);
    try (Connection admin = postgres.newDatabase();
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE USER sluice SUPERUSER PASSWORD '" + Served.PASSWORD + "'");
      statement.execute("CREATE DATABASE sluice OWNER sluice");
    }
  }

  @AfterAll
  static void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @AfterEach
  void disconnect() throws SQLException {
    for (Connection connection : connections.values()) {
      connection.close();
    }
    served.close();
    assertThat(String.join("\n", differences)).isEmpty();
  }

  @Test
  void rolesOwnersAndGrants() throws IOException {
    for (String line :
        Files.readAllLines(
            Path.of(
                System.getProperty("sluice.root"), "sluice-bench/src/test/resources/grants.txt"))) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        String[] parts = line.split(": ", 2);
        compare(parts[0], parts[1], "");
      }
    }
  }

  @Test
  void everyStatementUnderEverySetOfPrivileges() throws IOException {
    compare(
        "sluice",
        """
        CREATE USER dan PASSWORD 'secret'; CREATE SCHEMA dan; GRANT USAGE ON SCHEMA dan TO dan;
        CREATE TABLE dan.t (a int PRIMARY KEY, b int); INSERT INTO dan.t VALUES (1, 1), (2, 2);
        CREATE TABLE dan.open AS SELECT 1 AS a; GRANT SELECT ON dan.open TO PUBLIC
        """,
        "");
    for (int set = 0; set < 1 << TABLE_PRIVILEGES.size(); set++) {
      List<String> held =
          BitSet.valueOf(new long[] {set}).stream().mapToObj(TABLE_PRIVILEGES::get).toList();
      // TRUNCATE combines with no other.
      if (held.contains("TRUNCATE") && held.size() > 1) {
        continue;
      }
      compare("sluice", "REVOKE ALL ON dan.t FROM dan", "");
      for (String privilege : held) {
        compare("sluice", "GRANT " + privilege + " ON dan.t TO dan", "");
      }
      for (String statement : STATEMENTS.lines().toList()) {
        compare("dan", "BEGIN", "");
        compare("dan", statement, " with " + held);
        compare("dan", "ROLLBACK", "");
      }
    }
  }

  private void compare(String user, String sql, String note) throws IOException {
    List<String> expected = outcome(postgres.port(), user, sql);
    List<String> actual = outcome(served.server.port(), user, sql);
    if (!actual.equals(expected)) {
      differences.add(
          "%s: %s%s\n  gave   %s\n  wanted %s".formatted(user, sql, note, actual, expected));
    }
  }

  private List<String> outcome(int port, String user, String sql) throws IOException {
    List<String> lines = new ArrayList<>();
    try {
      Connection connection = connection(port, user);
      CopyManager copies = connection.unwrap(PGConnection.class).getCopyAPI();
      if (sql.endsWith("STDIN")) {
        return List.of("copied " + copies.copyIn(sql, new StringReader("8\t8\n")));
      }
      if (sql.endsWith("STDOUT")) {
        return List.of("copied " + copies.copyOut(sql, new StringWriter()));
      }
      try (Statement statement = connection.createStatement()) {
        if (statement.execute(sql) && !sql.startsWith("EXPLAIN")) {
          ResultSet rows = statement.getResultSet();
          while (rows.next()) {
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
              lines.add(rows.getString(i));
            }
          }
        }
        lines.add("count " + statement.getUpdateCount());
        for (SQLWarning warning = statement.getWarnings();
            warning != null;
            warning = warning.getNextWarning()) {
          lines.add(warning.getMessage());
        }
      }
    } catch (SQLException failure) {
      ServerErrorMessage error = ((PSQLException) failure).getServerErrorMessage();
      lines.add(error.getSQLState() + " " + error.getMessage());
      if (error.getSQLState().equals("23505")) {
        lines.add(error.getDetail());
      }
    }
    return lines;
  }

  private Connection connection(int port, String user) throws SQLException {
    Connection connection = connections.get(user + port);
    if (connection == null) {
      connection =
          DriverManager.getConnection(
              "jdbc:postgresql://127.0.0.1:%d/sluice?preferQueryMode=simple".formatted(port),
              user,
              user.equals("sluice") ? Served.PASSWORD : "secret");
      connections.put(user + port, connection);
    }
    return connection;
  }
}
