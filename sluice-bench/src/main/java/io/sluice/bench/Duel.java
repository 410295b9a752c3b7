package io.sluice.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/// Sluice and DuckDB in this JVM, taking turns at the same JDBC calls.
final class Duel implements AutoCloseable {
  /// One turn's work, which checks its own answers.
  interface Work {
    /// Returns the nanoseconds that one unit of it took.
    double run(Connection connection, Contender contender, int turn) throws SQLException;
  }

  private final Laboratory lab;
  private final Connection sluice;
  private final Connection duckDb;

  /// @param streams whether DuckDB streams its results, which is slower for small ones
  Duel(Laboratory lab, boolean streams) throws SQLException {
    this.lab = lab;
    sluice = Contender.SLUICE.connect(1, lab.directory());
    duckDb =
        streams
            ? Contender.DUCKDB_MEMORY.connect(1, lab.directory())
            : DriverManager.getConnection("jdbc:duckdb:");
    execute("SET threads = " + lab.method().threads());
  }

  void execute(String sql) throws SQLException {
    execute(sluice, sql);
    execute(duckDb, sql);
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /// The first row's values as text.
  static List<String> row(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      rows.next();
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        values.add(rows.getString(column));
      }
      return values;
    }
  }

  void requireSameRow(String query) throws SQLException {
    if (!row(sluice, query).equals(row(duckDb, query))) {
      throw new BenchException("the engines differ in " + query);
    }
  }

  /// Adds a row with the median of each engine, and their ratio.
  ///
  /// @param unitNanos what the times are printed in
  void time(Report.Table table, String title, double unitNanos, int warmUpTurns, Work work)
      throws SQLException {
    System.err.println("Timing " + title);
    double[][] nanos = new double[2][lab.method().runs()];
    for (int turn = 0; turn < warmUpTurns + lab.method().runs(); turn++) {
      int run = Math.max(turn - warmUpTurns, 0);
      nanos[0][run] = work.run(sluice, Contender.SLUICE, turn);
      nanos[1][run] = work.run(duckDb, Contender.DUCKDB_MEMORY, turn);
    }
    double own = StorageStudy.median(nanos[0]);
    double peer = StorageStudy.median(nanos[1]);
    table.row(title, own / unitNanos, peer / unitNanos, peer / own);
  }

  @Override
  public void close() throws SQLException {
    try (duckDb) {
      sluice.close();
    }
  }
}
