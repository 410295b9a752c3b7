package io.sluice.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatementTest {
  private static final String ENDLESS = "generate_series(1, 9000000000000000) AS t(i)";

  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sluice:");
    statement = connection.createStatement();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void warningsAreChainedUntilTheNextExecution() throws SQLException {
    try (var own = connection.createStatement()) {
      own.execute("DROP TABLE IF EXISTS absent; SELECT /*+ fast() */ 1");
      var first = own.getWarnings();
      assertThat(first.getMessage()).isEqualTo("table \"absent\" does not exist, skipping");
      assertThat(first.getNextWarning().getMessage()).startsWith("unused hint fast(): ");
      assertThat(first.getNextWarning().getSQLState()).isEqualTo("01000");
      own.execute("SELECT 1");
      assertThat((Object) own.getWarnings()).isNull();
    }
  }

  @Test
  void givesAnOutcomeForEachStatementOfAString() throws SQLException {
    assertThat(
            statement.execute(
                """
                CREATE TABLE t (i integer); INSERT INTO t VALUES (1), (2);
                SELECT i FROM t; INSERT INTO t VALUES (3) -- ; no more
                """))
        .isFalse();
    assertThat(statement.getUpdateCount()).isZero();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(longs(statement.getResultSet())).containsExactly(1L, 2L);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @Test
  void placesAnErrorInTheWholeString() {
    assertThatThrownBy(() -> statement.execute("CREATE TABLE t (amount int);\nSELECT amont FROM t"))
        .isInstanceOf(SQLSyntaxErrorException.class)
        .hasFieldOrPropertyWithValue("SQLState", "42703")
        .hasMessage(
            """
            column "amont" does not exist
            LINE 2: SELECT amont FROM t
                           ^
            HINT:  Did you mean "amount"?\
            """);
  }

  @Test
  void aFailureNeverLooksLikeTheEnd() throws SQLException {
    ResultSet rows =
        statement.executeQuery("SELECT 1 / (50000000 - i) FROM generate_series(1, 50000000) t(i)");

    assertThatThrownBy(
            () -> {
              while (rows.next()) {}
            })
        .isInstanceOf(SQLDataException.class);
    assertThatThrownBy(rows::next).hasFieldOrPropertyWithValue("SQLState", "22012");
  }

  @Test
  void stopsAtMaxRows() throws SQLException {
    statement.setMaxRows(5000);

    assertThat(longs(statement.executeQuery("SELECT i FROM " + ENDLESS)))
        .isEqualTo(LongStream.rangeClosed(1, 5000).boxed().toList());
  }

  @Test
  void timesOut() throws SQLException {
    statement.setQueryTimeout(1);

    assertThatThrownBy(() -> statement.executeQuery("SELECT max(hash(i)) FROM " + ENDLESS))
        .isInstanceOf(SQLTimeoutException.class)
        .hasFieldOrPropertyWithValue("SQLState", "57014");
  }

  @Test
  void anotherThreadCancelsOnlyTheRunningStatement() throws Exception {
    try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
      var query = executor.submit(() -> statement.execute("SELECT max(hash(i)) FROM " + ENDLESS));
      while (!query.isDone()) {
        Thread.sleep(20);
        statement.cancel();
      }
      assertThat(query.exceptionNow()).hasFieldOrPropertyWithValue("SQLState", "57014");
    }
    assertThat(longs(statement.executeQuery("SELECT 1"))).containsExactly(1L);
  }

  @Test
  void aBatchStopsAtItsFirstFailure() throws SQLException {
    statement.execute("CREATE TABLE t (i integer NOT NULL)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    for (Integer value : Arrays.asList(1, 2, null, 4)) {
      insert.setObject(1, value);
      insert.addBatch();
    }

    assertThatThrownBy(insert::executeBatch)
        .isInstanceOf(BatchUpdateException.class)
        .hasFieldOrPropertyWithValue("SQLState", "23502")
        .hasFieldOrPropertyWithValue("updateCounts", new int[] {1, 1});
    assertThat(longs(statement.executeQuery("SELECT i FROM t"))).containsExactly(1L, 2L);
  }

  @Test
  void refusesMisuse() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT ? + ?");
    query.setInt(1, 1);
    ResultSet rows = statement.executeQuery("SELECT 1 AS one");

    assertThatThrownBy(query::executeQuery).hasMessage("parameter 2 has no value");
    assertThatThrownBy(() -> query.setInt(3, 1)).hasMessageContaining("no parameter 3");
    assertThatThrownBy(() -> rows.getInt(1)).hasFieldOrPropertyWithValue("SQLState", "24000");
    assertThatThrownBy(() -> rows.getInt(2)).hasMessageContaining("no column 2");
    assertThatThrownBy(() -> rows.getInt("two")).hasFieldOrPropertyWithValue("SQLState", "42703");
    assertThatThrownBy(() -> statement.executeUpdate("SELECT 1")).hasMessageContaining("rows");
    assertThat(rows.isClosed()).isTrue();
  }

  private static List<Long> longs(ResultSet rows) throws SQLException {
    List<Long> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getLong(1));
    }
    return values;
  }
}
