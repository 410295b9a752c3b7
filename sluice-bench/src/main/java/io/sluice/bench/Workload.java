package io.sluice.bench;

import java.util.List;

/// Tables, and the cases that are timed on them.
interface Workload {
  /// The statements that make the tables.
  ///
  /// @param isDistributed whether they may say DISTRIBUTE BY
  List<String> tables(boolean isDistributed);

  /// Views under the tables' names, which read Parquet files.
  default List<String> viewsOfFiles() {
    throw new BenchException("this workload has no form over Parquet");
  }

  /// What DuckDB needs to read the queries as PostgreSQL does.
  default List<String> duckDbSettings() {
    return List.of();
  }

  /// What only Sluice needs.
  default List<String> sluiceSetup() {
    return List.of();
  }

  List<Case> cases();
}
