package io.sluice.bench;

import io.sluice.engine.jdbc.Appender;
import io.sluice.engine.jdbc.Appenders;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/// Many rows between a Java program and a table.
record JdbcTransfers(Laboratory lab) {
  private static final long FETCHED_ROWS_PER_SCALE = 10_000_000;
  private static final int INSERTED_ROWS_PER_SCALE = 1_000_000;

  /// DuckDB runs a batch row by row, at a rate that does not depend on the number of rows.
  private static final int DUCKDB_BATCH_ROWS = 10_000;

  private static final int WARM_UP_TURNS = 3;
  private static final List<String> CITIES =
      IntStream.range(0, 1000).mapToObj(i -> "city " + i).toList();

  /// Reads the current row, and returns a number that depends on all its values.
  private interface Reading {
    long of(ResultSet row) throws SQLException;
  }

  void fetch() throws SQLException {
    long rows = Math.max(Math.round(FETCHED_ROWS_PER_SCALE * lab.scale()), 1);
    Report.Table table =
        lab.report()
            .table(
                "Fetching %s rows, ms".formatted(rows),
                "",
                "Sluice",
                "DuckDB",
                "DuckDB over Sluice");
    try (Duel duel = new Duel(lab, true)) {
      duel.execute(
          """
          CREATE TABLE t AS SELECT i::bigint AS id, (i %% 1000)::integer AS quantity, (i * 0.25)::float8 AS price,
            'customer ' || i AS name, (i %% 100000 * 0.01)::numeric(12, 2) AS amount,
            DATE '2020-01-01' + (i %% 2000)::integer AS day
          FROM generate_series(1, %s) AS s(i)"""
              .formatted(rows));
      duel.time(
          table,
          "bigint, integer, double",
          1e6,
          WARM_UP_TURNS,
          reading(
              "id, quantity, price",
              row -> row.getLong(1) + row.getInt(2) + (long) row.getDouble(3)));
      duel.time(
          table,
          "bigint, integer, double, text",
          1e6,
          WARM_UP_TURNS,
          reading(
              "id, quantity, price, name",
              row ->
                  row.getLong(1)
                      + row.getInt(2)
                      + (long) row.getDouble(3)
                      + digest(row.getString(4))));
      duel.time(
          table,
          "bigint, numeric, date",
          1e6,
          WARM_UP_TURNS,
          reading(
              "id, amount, day",
              row ->
                  row.getLong(1)
                      + row.getBigDecimal(2).hashCode()
                      + row.getObject(3, LocalDate.class).hashCode()));
    }
  }

  void insert() throws SQLException {
    int rows = (int) Math.max(Math.round(INSERTED_ROWS_PER_SCALE * lab.scale()), 1);
    Report.Table table =
        lab.report()
            .table("Inserting rows, ns for each", "", "Sluice", "DuckDB", "DuckDB over Sluice");
    try (Duel duel = new Duel(lab, false)) {
      duel.time(table, "Batches of 10,000", 1, WARM_UP_TURNS, inBatches("", rows, 10_000));
      duel.time(table, "Batches of 1,000", 1, WARM_UP_TURNS, inBatches("", rows, 1000));
      duel.time(
          table,
          "Batches of 10,000, primary key",
          1,
          WARM_UP_TURNS,
          inBatches("PRIMARY KEY", rows, 10_000));
      duel.time(table, "Appender", 1, WARM_UP_TURNS, appending(rows));
    }
  }

  private static long digest(String text) {
    return text.length() + text.charAt(text.length() - 1);
  }

  /// Every turn of either engine must come to the same checksum.
  private static Duel.Work reading(String columns, Reading reading) {
    Set<Long> checksums = new HashSet<>();
    return (connection, _, _) -> {
      long start = System.nanoTime();
      long checksum = 0;
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery("SELECT " + columns + " FROM t")) {
        while (rows.next()) {
          checksum = 31 * checksum + reading.of(rows);
        }
      }
      long nanos = System.nanoTime() - start;
      checksums.add(checksum);
      if (checksums.size() > 1) {
        throw new BenchException("the engines differ in " + columns);
      }
      return nanos;
    };
  }

  /// All batches of a turn are one transaction.
  private static Duel.Work inBatches(String key, int sluiceRows, int batchRows) {
    return (connection, contender, _) -> {
      int rows = contender.isSluice() ? sluiceRows : Math.min(sluiceRows, DUCKDB_BATCH_ROWS);
      createTable(connection, key);
      long start = System.nanoTime();
      connection.setAutoCommit(false);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)")) {
        for (int id = 1; id <= rows; id++) {
          insert.setLong(1, id);
          insert.setInt(2, id % 1000);
          insert.setDouble(3, id * 0.25);
          insert.setString(4, CITIES.get(id % 1000));
          insert.addBatch();
          if ((id % batchRows == 0 || id == rows)
              && Arrays.stream(insert.executeBatch()).anyMatch(count -> count != 1)) {
            throw new BenchException("a batch has wrong counts");
          }
        }
      }
      connection.commit();
      connection.setAutoCommit(true);
      return checked(connection, rows, System.nanoTime() - start);
    };
  }

  private static Duel.Work appending(int rows) {
    return (connection, contender, _) -> {
      createTable(connection, "");
      long start = System.nanoTime();
      if (contender.isSluice()) {
        try (Appender appender = connection.unwrap(Appenders.class).open("t")) {
          for (int id = 1; id <= rows; id++) {
            appender
                .append((long) id)
                .append(id % 1000)
                .append(id * 0.25)
                .append(CITIES.get(id % 1000))
                .endRow();
          }
        }
      } else {
        try (var appender = connection.unwrap(DuckDBConnection.class).createAppender("t")) {
          for (int id = 1; id <= rows; id++) {
            appender
                .beginRow()
                .append((long) id)
                .append(id % 1000)
                .append(id * 0.25)
                .append(CITIES.get(id % 1000))
                .endRow();
          }
        }
      }
      return checked(connection, rows, System.nanoTime() - start);
    };
  }

  private static void createTable(Connection connection, String key) throws SQLException {
    Duel.execute(
        connection,
        "CREATE TABLE t (id bigint %s, quantity integer, price float8, city text)".formatted(key));
  }

  /// Drops the table if it has the right rows, and returns the nanoseconds for each.
  private static double checked(Connection connection, long rows, long nanos) throws SQLException {
    List<String> found =
        Duel.row(
            connection,
            """
        SELECT count(*), sum(id), count(*) FILTER (
          WHERE quantity = id % 1000 AND price * 4 = id AND city = 'city ' || quantity) FROM t""");
    if (!found.equals(Stream.of(rows, rows * (rows + 1) / 2, rows).map(String::valueOf).toList())) {
      throw new BenchException("the table does not hold the rows that were inserted");
    }
    Duel.execute(connection, "DROP TABLE t");
    return (double) nanos / rows;
  }
}
