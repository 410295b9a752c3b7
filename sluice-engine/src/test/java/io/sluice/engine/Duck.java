package io.sluice.engine;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// DuckDB, as the source of expected answers.
final class Duck implements AutoCloseable {
  private static final Pattern FRACTION =
      Pattern.compile("-?\\d+(\\.\\d+([eE][+-]?\\d+)?|[eE][+-]?\\d+)");

  private final Connection connection;

  Duck() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    run("SET integer_division = true");
  }

  void run(String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  List<List<String>> cells(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (var statement = connection.createStatement();
        var result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          cells.add(
              result.getObject(column) instanceof Boolean flag
                  ? (flag ? "t" : "f")
                  : result.getString(column));
        }
        rows.add(cells);
      }
    }
    return rows;
  }

  /// Rows as lines in which fractions have twelve digits, since DuckDB averages in floating point.
  static List<String> comparable(List<List<String>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(Duck::comparable).collect(Collectors.joining("|")))
        .toList();
  }

  private static String comparable(String cell) {
    if (cell == null || !FRACTION.matcher(cell).matches()) {
      return String.valueOf(cell);
    }
    return new BigDecimal(cell).round(new MathContext(12)).stripTrailingZeros().toPlainString();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
