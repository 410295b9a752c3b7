package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.ConnectionTest.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Where PostgreSQL's driver lacks an escape, the answers follow the JDBC specification.
class EscapesTest {
  @Test
  void translatesWhatTheSpecificationDefines() throws SQLException {
    Map<String, String> answers = new LinkedHashMap<>();
    answers.put("{fn locate('a.', 'a.aba.', 2)}", "5");
    answers.put("{fn convert('12' || '3', SQL_INTEGER)} + 1", "124");
    answers.put("{fn round(2.345::float8, 1)}", "2.3");
    answers.put("{fn dayname({d '2024-02-29'})} || '.'", "Thursday.");
    answers.put(
        "{fn timestampadd(SQL_TSI_QUARTER, 1 + 1, {d '2024-01-31'})}", "2024-07-31 00:00:00");
    answers.put(
        "{fn timestampdiff(SQL_TSI_HOUR, {d '2024-01-01'}, {ts '2024-01-03 01:59:00'})}", "49");
    answers.put("{fn timestampdiff(SQL_TSI_YEAR, {d '2024-03-01'}, {d '2021-03-02'})}", "-2");
    answers.put("{fn ifnull(NULL, (ARRAY[1, 2])[2])}", "2");
    answers.put("{fn ucase('{fn x}' -- }, {\n)} || $${d}$$ /* {t */", "{FN X}{d}");
    answers.put("{fn pg_catalog.abs(-1)}", "1");
    answers.put("{FN CURRENT_DATE} = current_date", "t");
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:")) {
      for (var each : answers.entrySet()) {
        assertThat(lines(connection.createStatement().executeQuery("SELECT " + each.getKey()), 1))
            .as(each.getKey())
            .containsExactly(each.getValue());
      }
    }
  }

  @Test
  void parametersKeepTheirOrderWhenArgumentsMove() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:");
        PreparedStatement query =
            connection.prepareStatement("SELECT ?; SELECT {fn locate(?, ?)}")) {
      query.setInt(1, 0);
      query.setString(2, "c");
      query.setString(3, "abc");

      assertThat(lines(query.executeQuery(), 1)).containsExactly("3");
    }
  }

  @Test
  void refusesBadEscapes() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sluice:");
        Statement statement = connection.createStatement()) {
      Map.of(
              "SELECT {d '2024-01-01'",
              "42601",
              "SELECT {fn abs(1}",
              "42601",
              "SELECT {fn",
              "42601",
              "SELECT {x 1}",
              "42601",
              "{call f()}",
              "0A000",
              "SELECT {fn convert(1, SQL_REF)}",
              "0A000",
              "{".repeat(100_000),
              "54001")
          .forEach(
              (sql, state) ->
                  assertThatThrownBy(() -> statement.execute(sql))
                      .hasFieldOrPropertyWithValue("SQLState", state));
      statement.setEscapeProcessing(false);
      assertThatThrownBy(() -> statement.execute("SELECT {fn pi()}"))
          .hasFieldOrPropertyWithValue("SQLState", "42601");
    }
  }
}
