package io.sluice.bench;

import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/// A table of facts with keys of every kind of skew, and the tables that they point to.
final class TuningData extends GeneratedData {
  final long rows;
  final long keyCount;
  final long fewKeyCount;

  TuningData(double scale) {
    super("tuning", scale);
    rows = Math.round(4_000_000 * scale);
    keyCount = rows / 8;
    fewKeyCount = rows / 2000;
  }

  @Override
  void generate(DuckDBConnection duckDb, String table) throws SQLException {
    // A Zipf key is the inverse of the power law's distribution, rounded.
    String query =
        switch (table) {
          case "facts" ->
              """
              SELECT id, (hash(id, 1) % 1000)::bigint AS v, even, few,
                     CASE WHEN u < 0.5 THEN 1 ELSE even END AS hot,
                     round(0.5 * pow(2 * {keys} + 1, u))::bigint AS zipf10,
                     round(0.5 / pow(1 - u * (1 - pow(2 * {keys} + 1, -0.5)), 2))::bigint AS zipf15,
                     CASE WHEN u >= 0.6 THEN even END AS sparse,
                     (hash(id, 5) % {rows})::bigint AS other,
                     'order ' || (hash(id, 6) % 20000) || ' for customer ' || (hash(id, 6) % 50) AS note
              FROM (SELECT id, (hash(id, 2) % 1000000007) / 1000000007.0 AS u,
                           1 + (hash(id, 3) % {keys})::bigint AS even,
                           1 + (hash(id, 4) % {few})::bigint AS few
                    FROM range({rows}) r(id))""";
          case "dims" ->
              "SELECT id, id + 1 AS k, (hash(id) % 1000)::bigint AS w FROM range({keys}) r(id)";
          case "few" -> "SELECT id, id + 1 AS k, id % 7 AS w FROM range({few}) r(id)";
          default -> "SELECT id, {rows} - 1 - id AS k, id % 7 AS w FROM range({rows}) r(id)";
        };
    try (var statement = duckDb.createStatement()) {
      statement.execute(
          "CREATE TABLE "
              + table
              + " AS "
              + query
                  .replace("{rows}", String.valueOf(rows))
                  .replace("{keys}", String.valueOf(keyCount))
                  .replace("{few}", String.valueOf(fewKeyCount)));
    }
  }
}
