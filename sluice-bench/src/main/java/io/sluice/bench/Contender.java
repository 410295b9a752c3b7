package io.sluice.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/// The databases that take turns.
enum Contender {
  SLUICE("Sluice"),
  SLUICE_DIRECTORY("Sluice, directory"),
  DUCKDB_MEMORY("DuckDB, memory"),
  DUCKDB_FILE("DuckDB, file"),
  SPARK("Spark");

  private final String title;

  Contender(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  boolean isSluice() {
    return this == SLUICE || this == SLUICE_DIRECTORY;
  }

  Engine open(int nodeCount, Path scratch) {
    return this == SPARK ? new SparkEngine(scratch) : new JdbcEngine(this, nodeCount, scratch);
  }

  Connection connect(int nodeCount, Path scratch) throws SQLException {
    Properties properties = new Properties();
    if (isSluice()) {
      Object directory = this == SLUICE_DIRECTORY ? scratch.resolve("tables") : "";
      return DriverManager.getConnection("jdbc:sluice:" + directory + "?nodes=" + nodeCount);
    }
    properties.setProperty("jdbc_stream_results", "true");
    properties.setProperty("temp_directory", scratch.resolve("spill").toString());
    Object file = this == DUCKDB_FILE ? scratch.resolve("tables.duckdb") : "";
    return DriverManager.getConnection("jdbc:duckdb:" + file, properties);
  }

  /// The statements that make a workload's tables, ready to be queried.
  List<String> load(Workload workload, int nodeCount) {
    List<String> statements = new ArrayList<>(workload.tables(isSluice() && nodeCount > 1));
    statements.add("ANALYZE");
    statements.addAll(isSluice() ? workload.sluiceSetup() : workload.duckDbSettings());
    if (this == DUCKDB_FILE) {
      statements.add("CHECKPOINT");
    }
    return statements;
  }
}
