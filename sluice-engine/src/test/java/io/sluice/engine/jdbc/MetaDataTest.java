package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.ConnectionTest.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// What the JDBC specification prescribes. `DriverParityTest` compares the rest with PostgreSQL.
class MetaDataTest {
  private Connection connection;
  private DatabaseMetaData about;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sluice:");
    about = connection.getMetaData();
    connection
        .createStatement()
        .execute("CREATE TABLE t (id serial PRIMARY KEY, total numeric(7, 2), at timestamp(3))");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void everyMethodAnswersAndAbsentObjectsHaveNoRows() throws Exception {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Arrays.stream(method.getParameterTypes())
              .map(
                  type ->
                      type == int.class
                          ? (Object) 0
                          : type == boolean.class
                              ? (Object) false
                              : type == String.class ? "absent" : null)
              .toArray();
      if (method.invoke(about, arguments) instanceof ResultSet rows) {
        assertThat(rows.next()).as(method.getName()).isEqualTo(arguments.length == 0);
        rows.close();
      }
    }
  }

  @Test
  void everyListedTypeMakesAColumnOfThatType() throws SQLException {
    List<String> types = lines(about.getTypeInfo(), 1, 2);
    String columns =
        types.stream()
            .map(type -> "\"%s\" \"%s\"".formatted(type, type.split(" ", -1)[0]))
            .collect(Collectors.joining(", "));
    connection.createStatement().execute("CREATE TABLE typed (" + columns + ")");

    assertThat(lines(about.getColumns("sluice", "public", "typed", "%"), 6, 5)).isEqualTo(types);
    assertThat(types)
        .containsSubsequence(
            "int8 " + Types.BIGINT,
            "bpchar " + Types.CHAR,
            "varchar " + Types.VARCHAR,
            "text " + Types.VARCHAR,
            "_int4 " + Types.ARRAY);
  }

  @Test
  void listsFunctionsWithTheirColumns() throws SQLException {
    connection
        .createStatement()
        .execute(
            """
        CREATE FUNCTION twice(x integer) RETURNS bigint RETURN 2 * x;
        CREATE FUNCTION pairs(text) RETURNS TABLE (k text, n integer) LANGUAGE sql AS 'SELECT $1, 1'
        """);

    assertThat(lines(about.getFunctions(null, "public", null), 3, 5))
        .containsExactly(
            "pairs " + DatabaseMetaData.functionReturnsTable,
            "twice " + DatabaseMetaData.functionNoTable);
    assertThat(lines(about.getFunctionColumns(null, "public", null, null), 3, 4, 5, 7, 15))
        .containsExactly(
            "pairs $1 1 text 1",
            "pairs k 5 text 1",
            "pairs n 5 int4 2",
            "twice returnValue 4 int8 0",
            "twice x 1 int4 1");
    assertThat(lines(about.getFunctionColumns(null, null, "pi", null), 2, 7))
        .containsExactly("pg_catalog float8");
  }

  @Test
  void describesAStatementWithoutRunningIt() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (total) VALUES (?) RETURNING id, 1");

    assertThat(insert.getParameterMetaData().getParameterType(1)).isEqualTo(Types.NUMERIC);
    assertThat(insert.getMetaData().getColumnLabel(1)).isEqualTo("id");
    ResultSetMetaData columns = connection.prepareStatement("SELECT id, 1 FROM t").getMetaData();
    assertThat(columns.getTableName(1)).isEqualTo("t");
    assertThat(columns.isAutoIncrement(1)).isTrue();
    assertThat(columns.getTableName(2)).isEmpty();
    assertThat(connection.prepareStatement("DELETE FROM t").getMetaData()).isNull();
    assertThat(lines(connection.createStatement().executeQuery("TABLE t"), 1)).isEmpty();
  }

  /// Spring asks for a parameter's type before it sets a null, and goes on if that fails.
  @Test
  void aFailedDescriptionLeavesTheTransactionAlive() throws SQLException {
    connection.setAutoCommit(false);
    connection.createStatement().execute("INSERT INTO t (total) VALUES (1)");
    ParameterMetaData parameters =
        connection.prepareStatement("SELECT ? FROM nowhere").getParameterMetaData();

    assertThat(parameters.getParameterCount()).isOne();
    assertThatThrownBy(() -> parameters.getParameterType(1))
        .hasFieldOrPropertyWithValue("SQLState", "42P01");
    connection.commit();
    assertThat(lines(connection.createStatement().executeQuery("TABLE t"), 2))
        .containsExactly("1.00");
  }
}
