package io.sluice.bench;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/// TPC-H's tables as files, which DuckDB writes when they are first asked for.
final class TpchData {
  private final double scale;
  private final Path directory;

  TpchData(double scale) {
    this.scale = scale;
    String factor = BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    directory =
        Path.of(System.getProperty("sluice.root", "."), "sluice-bench/target/tpch/sf" + factor)
            .toAbsolutePath();
  }

  /// The table's Parquet file, as a literal.
  String parquet(String table) {
    return file(table, "parquet");
  }

  /// The table's CSV file, as a literal.
  String csv(String table) {
    return file(table, "csv");
  }

  /// @param placement a DISTRIBUTE BY clause, or nothing
  String load(String table, String placement) {
    return "CREATE TABLE %s %s AS SELECT * FROM %s".formatted(table, placement, parquet(table));
  }

  private String file(String table, String format) {
    Path file = directory.resolve(table + "." + format);
    if (!Files.exists(file)) {
      System.err.println("Generating " + file);
      try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
          var statement = duckDb.createStatement()) {
        Path unfinished = Files.createTempFile(Files.createDirectories(directory), table, ".tmp");
        generate(duckDb.unwrap(DuckDBConnection.class), TpchTable.getTable(table));
        statement.execute(
            "COPY %s TO %s (FORMAT %s)".formatted(table, Sql.literal(unfinished), format));
        Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException | SQLException failure) {
        throw new BenchException("could not write " + file + ": " + failure, failure);
      }
    }
    return Sql.literal(file);
  }

  private <E extends TpchEntity> void generate(DuckDBConnection duckDb, TpchTable<E> table)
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
