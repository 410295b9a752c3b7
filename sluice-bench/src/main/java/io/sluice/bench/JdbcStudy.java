package io.sluice.bench;

import java.sql.SQLException;
import java.util.List;

/// What a Java program does through JDBC, on databases in memory.
record JdbcStudy(Laboratory lab) implements Study {
  @Override
  public List<String> parts() {
    return List.of("point", "fetch", "batch", "keyed");
  }

  @Override
  public void run(List<String> parts) {
    try {
      if (parts.contains("point")) {
        new JdbcLookups(lab).select();
      }
      if (parts.contains("fetch")) {
        new JdbcTransfers(lab).fetch();
      }
      if (parts.contains("batch")) {
        new JdbcTransfers(lab).insert();
      }
      if (parts.contains("keyed")) {
        new JdbcLookups(lab).change();
      }
    } catch (SQLException failure) {
      throw new BenchException("a JDBC call failed: " + failure, failure);
    }
  }
}
