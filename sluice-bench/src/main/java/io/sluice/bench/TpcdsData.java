package io.sluice.bench;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/// TPC-DS's tables.
final class TpcdsData extends GeneratedData {
  TpcdsData(double scale) {
    super("tpcds", scale);
  }

  @Override
  void generate(DuckDBConnection duckDb, String name) throws SQLException {
    Table table = Table.getTable(name);
    try (var statement = duckDb.createStatement()) {
      statement.execute("CREATE TABLE texts (%s)".formatted(columns(table, _ -> "text")));
      Session session = Session.getDefaultSession().withScale(scale).withTable(table);
      try (DuckDBAppender rows = duckDb.createAppender("main", "texts")) {
        for (List<List<String>> withChildren : Results.constructResults(table, session)) {
          rows.beginRow();
          for (String value : withChildren.getFirst()) {
            rows.append(value);
          }
          rows.endRow();
        }
      }
      statement.execute("CREATE TABLE %s (%s)".formatted(name, columns(table, TpcdsData::typeOf)));
      statement.execute("INSERT INTO %s SELECT * FROM texts".formatted(name));
    }
  }

  private static String columns(Table table, Function<Column, String> typeOf) {
    return Arrays.stream(table.getColumns())
        .map(column -> column.getName() + " " + typeOf.apply(column))
        .collect(Collectors.joining(", "));
  }

  /// DuckDB does not pad `char(n)`, so both engines get `text`.
  private static String typeOf(Column column) {
    ColumnType type = column.getType();
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "integer";
      case DATE -> "date";
      case TIME -> "time";
      case DECIMAL ->
          "decimal(%d,%d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR -> "text";
    };
  }
}
