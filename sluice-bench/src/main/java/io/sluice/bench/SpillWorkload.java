package io.sluice.bench;

import java.util.List;

/// Each operator that keeps rows, over a table of two `bigint`s with unique, scattered keys.
///
/// @param bytes what the table's values take
record SpillWorkload(long bytes) implements Workload {
  private static final String CTE =
      "WITH input AS MATERIALIZED (SELECT * FROM big) SELECT k, v FROM input WHERE v % 1000 = (SELECT max(k) % 1000 FROM input)";

  @Override
  public List<String> tables(boolean isDistributed) {
    return List.of(
        """
        CREATE TABLE big AS
        SELECT i::bigint * 2654435761 %% 1000000000039 AS k, i::bigint AS v
        FROM generate_series(1, %d) t(i)\
        """
            .formatted(rowCount()));
  }

  @Override
  public List<Case> cases() {
    return List.of(
        ordered("sort", "SELECT k, v FROM big ORDER BY k OFFSET " + (rowCount() - 1000)),
        ordered("join", "SELECT count(*), sum(a.v + b.v) FROM big a JOIN big b ON a.k = b.k"),
        ordered(
            "aggregate",
            "SELECT count(*), max(s) FROM (SELECT k, sum(v) AS s FROM big GROUP BY k) groups"),
        // DuckDB does not keep the order beside a subquery, and so is asked for it.
        ordered("ordered-cte", CTE).against(Step.orderedDigest(CTE + " ORDER BY v")));
  }

  private long rowCount() {
    return bytes / (2 * Long.BYTES);
  }

  private static Case ordered(String name, String sql) {
    return Case.query(name, Step.orderedDigest(sql));
  }
}
