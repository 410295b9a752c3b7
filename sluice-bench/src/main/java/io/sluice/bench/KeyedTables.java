package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/// A table with a primary key, in a directory: loading it, and then one row at a time.
record KeyedTables(Laboratory lab) {
  private static final long ROWS_PER_SCALE = 20_000_000;
  private static final int STATEMENTS_PER_TURN = 500;
  private static final int WARM_UP_TURNS = 10;
  private static final int MERGED_ROWS = 1_000_000;
  private static final String SMALL_LIMIT = "64MB";

  private enum Keys {
    ASCENDING("bigint", "%s"),
    SHUFFLED("bigint", "%s::bigint * 2654435761 %% 4294967311"),
    TEXT("text", "'user-' || %s::bigint * 2654435761 %% 4294967311");

    final String type;
    private final String formula;

    Keys(String type, String formula) {
      this.type = type;
      this.formula = formula;
    }

    String of(Object number) {
      return "(" + formula.formatted(number) + ")";
    }
  }

  void run() {
    Report.Table table =
        lab.report()
            .table("A table with a primary key, ms", "", "Sluice", "DuckDB", "DuckDB over Sluice");
    for (Keys keys : Keys.values()) {
      try (Side sluice = new Side(Contender.SLUICE_DIRECTORY, keys);
          Side duckDb = new Side(Contender.DUCKDB_FILE, keys)) {
        compare(table, keys.name().toLowerCase(Locale.ROOT) + " keys: ", sluice, duckDb);
      } catch (SQLException | IOException failure) {
        throw new BenchException("keyed table: " + failure, failure);
      }
    }
  }

  private void compare(Report.Table table, String title, Side sluice, Side duckDb)
      throws SQLException, IOException {
    long rows = (long) (ROWS_PER_SCALE * lab.scale());
    Keys keys = sluice.keys;
    table.row(
        title + "load within " + SMALL_LIMIT,
        sluice.loadWithinLimit(rows),
        duckDb.loadWithinLimit(rows),
        "");
    print(table, title + "load", sluice.load(rows), duckDb.load(rows));
    Map<String, LongFunction<String>> statements = new LinkedHashMap<>();
    statements.put("insert", n -> "INSERT INTO t VALUES (%s, 1)".formatted(keys.of(rows + 1 + n)));
    statements.put("select", n -> "SELECT v FROM t WHERE id = " + keys.of(n * 7919 % rows));
    statements.put("update", n -> "UPDATE t SET v = v + 1 WHERE id = " + keys.of(n * 7919 % rows));
    statements.put(
        "upsert",
        n ->
            "INSERT INTO t VALUES (%s, 1) ON CONFLICT (id) DO UPDATE SET v = t.v + 1"
                .formatted(keys.of(n * 7907 % (2 * rows))));
    for (Map.Entry<String, LongFunction<String>> each : statements.entrySet()) {
      double[][] millis = new double[2][lab.method().runs()];
      for (int turn = -WARM_UP_TURNS; turn < lab.method().runs(); turn++) {
        long first = (long) (turn + WARM_UP_TURNS) * STATEMENTS_PER_TURN;
        List<String> batch =
            LongStream.range(first, first + STATEMENTS_PER_TURN).mapToObj(each.getValue()).toList();
        millis[0][Math.max(turn, 0)] = sluice.millis(batch) / batch.size();
        millis[1][Math.max(turn, 0)] = duckDb.millis(batch) / batch.size();
      }
      print(
          table,
          title + each.getKey() + " one row",
          StorageStudy.median(millis[0]),
          StorageStudy.median(millis[1]));
    }
    List<String> merge =
        List.of(
            sluice.insert(Math.max(rows - MERGED_ROWS / 2, 0), MERGED_ROWS)
                + " ON CONFLICT (id) DO UPDATE SET v = t.v + excluded.v");
    print(table, title + "upsert a million rows", sluice.millis(merge), duckDb.millis(merge));
    if (!sluice.totals().equals(duckDb.totals())) {
      throw new BenchException(title + "the tables differ");
    }
  }

  private static void print(Report.Table table, String name, double own, double peer) {
    table.row(name, own, peer, peer / own);
  }

  private final class Side implements AutoCloseable {
    final Keys keys;
    private final Contender contender;
    private final Connection connection;
    private final Statement statement;

    Side(Contender contender, Keys keys) throws SQLException, IOException {
      this.keys = keys;
      this.contender = contender;
      connection =
          contender.connect(1, Files.createTempDirectory(lab.directory(), contender.name()));
      statement = connection.createStatement();
      statement.execute("SET threads = " + lab.method().threads());
    }

    /// The milliseconds, or that it failed. It runs in a database of its own, which a failure may
    /// spoil.
    Object loadWithinLimit(long rows) throws IOException {
      try (Side limited = new Side(contender, keys)) {
        limited.statement.execute("SET memory_limit = '" + SMALL_LIMIT + "'");
        return limited.load(rows);
      } catch (SQLException failure) {
        return "fails: " + String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
      }
    }

    double load(long rows) throws SQLException {
      statement.execute("CREATE TABLE t (id %s PRIMARY KEY, v bigint)".formatted(keys.type));
      return millis(List.of(insert(0, rows)));
    }

    String insert(long first, long count) {
      return "INSERT INTO t SELECT %s, i FROM generate_series(%s, %s) AS s(i)"
          .formatted(keys.of("i"), first, first + count - 1);
    }

    double millis(List<String> batch) throws SQLException {
      long start = System.nanoTime();
      for (String sql : batch) {
        if (statement.execute(sql) && !statement.getResultSet().next()) {
          throw new BenchException("no row from " + sql);
        }
      }
      return (System.nanoTime() - start) / 1e6;
    }

    List<String> totals() throws SQLException {
      try (ResultSet row = statement.executeQuery("SELECT count(*), sum(v) FROM t")) {
        return row.next() ? List.of(row.getString(1), row.getString(2)) : List.of();
      }
    }

    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }
}
