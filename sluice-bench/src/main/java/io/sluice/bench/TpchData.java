package io.sluice.bench;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/// TPC-H's tables.
final class TpchData extends GeneratedData {
  static final List<String> TABLES =
      TpchTable.getTables().stream().map(TpchTable::getTableName).toList();

  TpchData(double scale) {
    super("tpch", scale);
  }

  @Override
  void generate(DuckDBConnection duckDb, String table) throws SQLException {
    fill(duckDb, TpchTable.getTable(table));
  }

  private <E extends TpchEntity> void fill(DuckDBConnection duckDb, TpchTable<E> table)
      throws SQLException {
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + typeOf(column))
            .collect(Collectors.joining(", "));
    try (var statement = duckDb.createStatement()) {
      statement.execute("CREATE TABLE %s (%s)".formatted(table.getTableName(), columns));
    }
    try (DuckDBAppender rows = duckDb.createAppender("main", table.getTableName())) {
      for (E entity : table.createGenerator(scale, 1, 1)) {
        rows.beginRow();
        for (TpchColumn<E> column : table.getColumns()) {
          switch (column.getType().getBase()) {
            case IDENTIFIER -> rows.append(column.getIdentifier(entity));
            case INTEGER -> rows.append(column.getInteger(entity));
            case DATE -> rows.appendEpochDays(column.getDate(entity));
            case DOUBLE -> rows.appendDecimal(Math.round(column.getDouble(entity) * 100));
            case VARCHAR -> rows.append(column.getString(entity));
          }
        }
        rows.endRow();
      }
    }
  }

  private static String typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "integer";
      case DATE -> "date";
      case DOUBLE -> "decimal(15,2)";
      case VARCHAR -> "text";
    };
  }
}
