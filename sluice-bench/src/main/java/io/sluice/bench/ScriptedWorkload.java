package io.sluice.bench;

import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBConnection;

/// The tables and queries of a [WorkloadScript].
final class ScriptedWorkload extends GeneratedData implements Workload {
  private final WorkloadScript script;

  ScriptedWorkload(String name, double scale) {
    super(name, scale);
    script = WorkloadScript.read(name, scale);
  }

  @Override
  public List<String> tables(boolean isDistributed) {
    return script.tables().stream()
        .map(table -> load(table.name(), isDistributed ? "DISTRIBUTE BY " + table.placement() : ""))
        .toList();
  }

  @Override
  public List<String> viewsOfFiles() {
    return script.tables().stream().map(table -> view(table.name())).toList();
  }

  @Override
  public List<Case> cases() {
    return script.cases();
  }

  @Override
  void generate(DuckDBConnection duckDb, String name) throws SQLException {
    String query =
        script.tables().stream()
            .filter(table -> table.name().equals(name))
            .findFirst()
            .orElseThrow()
            .query();
    try (var statement = duckDb.createStatement()) {
      statement.execute(WorkloadScript.text("macros"));
      statement.execute("CREATE TABLE " + name + " AS " + query);
    }
  }
}
