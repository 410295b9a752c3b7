package io.sluice.bench;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;

/// Prepared statements that read or change one row each.
record JdbcLookups(Laboratory lab) {
  private static final long ROWS_PER_SCALE = 1_000_000;
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final int CHANGES_PER_TURN = 500;
  private static final int WARM_UP_TURNS = 15;

  private interface Key {
    void set(PreparedStatement statement, long id) throws SQLException;
  }

  void select() throws SQLException {
    Report.Table table =
        lab.report()
            .table("A prepared point query, µs", "", "Sluice", "DuckDB", "DuckDB over Sluice");
    Key byId = (statement, id) -> statement.setLong(1, id);
    try (Duel duel = new Duel(lab, false)) {
      load(duel, "keyed", "id bigint PRIMARY KEY, name text");
      load(duel, "named", "id bigint, name text PRIMARY KEY");
      load(duel, "plain", "id bigint, name text");
      duel.time(table, "By primary key", 1e3, WARM_UP_TURNS, lookUp("keyed WHERE id = ?", byId));
      duel.time(
          table,
          "By a text key",
          1e3,
          WARM_UP_TURNS,
          lookUp("named WHERE name = ?", (statement, id) -> statement.setString(1, name(id))));
      duel.time(table, "Without an index", 1e3, WARM_UP_TURNS, lookUp("plain WHERE id = ?", byId));
    }
  }

  void change() throws SQLException {
    Report.Table table =
        lab.report()
            .table(
                "A prepared change of one row, µs", "", "Sluice", "DuckDB", "DuckDB over Sluice");
    try (Duel duel = new Duel(lab, false)) {
      load(duel, "t", "id bigint PRIMARY KEY, name text");
      duel.time(
          table,
          "Update",
          1e3,
          WARM_UP_TURNS,
          change("UPDATE t SET amount = amount + 1 WHERE id = ?", n -> n * 7919 % rows()));
      duel.time(
          table,
          "Upsert",
          1e3,
          WARM_UP_TURNS,
          change(
              "INSERT INTO t VALUES (?, 'new', 1) ON CONFLICT (id) DO UPDATE SET amount = t.amount + 1",
              n -> n * 7907 % (2 * rows())));
      duel.time(
          table,
          "Insert",
          1e3,
          WARM_UP_TURNS,
          change("INSERT INTO t VALUES (?, 'new', 1)", n -> 2 * rows() + n));
      duel.requireSameRow("SELECT count(*), sum(id), sum(amount), sum(length(name)) FROM t");
    }
  }

  private long rows() {
    return Math.max(Math.round(ROWS_PER_SCALE * lab.scale()), 1);
  }

  private static String name(long id) {
    return "customer " + id;
  }

  private void load(Duel duel, String table, String columns) throws SQLException {
    duel.execute("CREATE TABLE %s (%s, amount bigint)".formatted(table, columns));
    duel.execute(
        "INSERT INTO %s SELECT i, 'customer ' || i, 3 * i FROM generate_series(0, %s) AS s(i)"
            .formatted(table, rows() - 1));
  }

  private Duel.Work lookUp(String source, Key key) {
    return (connection, _, turn) -> {
      SplittableRandom random = new SplittableRandom(turn);
      try (PreparedStatement query =
          connection.prepareStatement("SELECT id, name, amount FROM " + source)) {
        long start = System.nanoTime();
        long count = 0;
        do {
          long id = random.nextLong(rows());
          key.set(query, id);
          try (ResultSet row = query.executeQuery()) {
            if (!row.next()
                || row.getLong(1) != id
                || !name(id).equals(row.getString(2))
                || row.getLong(3) != 3 * id
                || row.next()) {
              throw new BenchException("wrong answer for the key " + id);
            }
          }
          count++;
        } while (System.nanoTime() - start < TURN_NANOS);
        return (double) (System.nanoTime() - start) / count;
      }
    };
  }

  private static Duel.Work change(String sql, LongUnaryOperator key) {
    return (connection, _, turn) -> {
      try (PreparedStatement change = connection.prepareStatement(sql)) {
        long start = System.nanoTime();
        for (int i = 0; i < CHANGES_PER_TURN; i++) {
          change.setLong(1, key.applyAsLong((long) turn * CHANGES_PER_TURN + i));
          if (change.executeUpdate() != 1) {
            throw new BenchException("a wrong count from " + sql);
          }
        }
        return (double) (System.nanoTime() - start) / CHANGES_PER_TURN;
      }
    };
  }
}
