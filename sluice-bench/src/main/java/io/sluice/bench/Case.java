package io.sluice.bench;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One row of the report.
///
/// @param check for a statement that writes, the query that reads back what it wrote
/// @param audit a query on what it wrote that needs much memory, and so runs after the peaks are
///   read
/// @param settings what is set on every engine while the case runs
/// @param isAgainstChunkScan whether Sluice is timed against itself with batch scans off, instead
///   of against DuckDB
/// @param withBuiltIns the same query without user functions. Sluice is then timed against itself
///   running that, and DuckDB answers it.
record Case(
    String name,
    Step timed,
    @Nullable Step check,
    @Nullable Step audit,
    Map<String, String> settings,
    boolean isAgainstChunkScan,
    @Nullable Step withBuiltIns) {
  static Case query(String name, Step query) {
    return new Case(name, query, null, null, Map.of(), false, null);
  }

  /// @param readBack a query whose rows must be DuckDB's, in the same order
  static Case write(String name, String sql, String readBack) {
    return new Case(name, Step.of(sql), Step.orderedDigest(readBack), null, Map.of(), false, null);
  }

  Case audited(String sql) {
    return new Case(name, timed, check, Step.of(sql), settings, isAgainstChunkScan, withBuiltIns);
  }

  Case with(String setting, String value) {
    Map<String, String> more = new LinkedHashMap<>(settings);
    more.put(setting, value);
    return new Case(name, timed, check, audit, more, isAgainstChunkScan, withBuiltIns);
  }

  Case againstChunkScan() {
    return new Case(name, timed, check, audit, settings, true, withBuiltIns);
  }

  Case against(Step builtIns) {
    return new Case(name, timed, check, audit, settings, false, builtIns);
  }

  boolean isAgainstDuckDb() {
    return !isAgainstChunkScan && withBuiltIns == null;
  }
}
