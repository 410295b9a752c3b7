package io.sluice.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/// A benchmark's tables as files, which DuckDB writes when they are first asked for.
abstract class GeneratedData {
  final double scale;
  private final Path directory;

  GeneratedData(String benchmark, double scale) {
    this.scale = scale;
    String factor = BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    directory = Programs.root().resolve("sluice-bench/target", benchmark, "sf" + factor);
  }

  /// Makes and fills the table.
  abstract void generate(DuckDBConnection duckDb, String table) throws SQLException;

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

  String view(String table) {
    return "CREATE VIEW %s AS SELECT * FROM %s".formatted(table, parquet(table));
  }

  private String file(String table, String format) {
    Path file = directory.resolve(table + "." + format);
    if (!Files.exists(file)) {
      System.err.println("Generating " + file);
      try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
          var statement = duckDb.createStatement()) {
        Path unfinished = Files.createTempFile(Files.createDirectories(directory), table, ".tmp");
        generate(duckDb.unwrap(DuckDBConnection.class), table);
        statement.execute(
            "COPY %s TO %s (FORMAT %s)".formatted(table, Sql.literal(unfinished), format));
        Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException | SQLException failure) {
        throw new BenchException("could not write " + file + ": " + failure, failure);
      }
    }
    return Sql.literal(file);
  }
}
