package io.sluice.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// A prepared lookup by the hash key, on eight nodes and on one.
record PointQueries(Laboratory lab) {
  private static final int NODES = 8;
  private static final int LOOKUPS = 2000;
  private static final int WARM_UP_ROUNDS = 15;
  private static final String LOOKUP = "SELECT b FROM t WHERE a = ?";

  void run() {
    Report.Table table =
        lab.report()
            .table(
                "A prepared point query",
                "Rows",
                "Eight nodes, µs",
                "One node, µs",
                "Ratio",
                "Plan",
                "Nodes reached");
    for (long rows : List.of(1000L, 100_000L, Math.max(Math.round(10_000_000 * lab.scale()), 1))) {
      try (Connection many = connect(NODES, rows);
          Connection one = connect(1, rows)) {
        List<Long> manyNanos = new ArrayList<>();
        List<Long> oneNanos = new ArrayList<>();
        for (int round = 0; round < WARM_UP_ROUNDS + lab.method().runs(); round++) {
          manyNanos.add(lookUp(many, rows, round));
          oneNanos.add(lookUp(one, rows, round));
        }
        Analysis plan = explain(many);
        table.row(
            rows,
            micros(manyNanos),
            micros(oneNanos),
            micros(manyNanos) / micros(oneNanos),
            plan.text("Plan Kind"),
            plan.inputs().getFirst().text("Node/s"));
      } catch (SQLException failure) {
        throw new BenchException("a point query failed: " + failure.getMessage(), failure);
      }
    }
  }

  private Connection connect(int nodeCount, long rows) throws SQLException {
    Connection connection = Contender.SLUICE.connect(nodeCount, lab.directory());
    try (var statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE t DISTRIBUTE BY HASH (a) AS SELECT a, 3 * a AS b FROM generate_series(0, %d::bigint) s(a)"
              .formatted(rows - 1));
    }
    return connection;
  }

  private static long lookUp(Connection connection, long rows, int seed) throws SQLException {
    try (PreparedStatement lookup = connection.prepareStatement(LOOKUP)) {
      long[] keys = new Random(seed).longs(LOOKUPS, 0, rows).toArray();
      long start = System.nanoTime();
      for (long key : keys) {
        lookup.setLong(1, key);
        try (ResultSet found = lookup.executeQuery()) {
          if (!found.next() || found.getLong(1) != 3 * key || found.next()) {
            throw new BenchException("wrong answer for the key " + key);
          }
        }
      }
      return System.nanoTime() - start;
    }
  }

  private static Analysis explain(Connection connection) throws SQLException {
    try (PreparedStatement explain =
        connection.prepareStatement("EXPLAIN (FORMAT JSON) " + LOOKUP)) {
      explain.setLong(1, 0);
      Rows plan = new Rows(explain.executeQuery());
      return Analysis.parse(new Answer(plan.labels(), plan.read(Step.Reading.ROWS), 0));
    }
  }

  private static double micros(List<Long> rounds) {
    return new Measurement.Series(
                "", rounds.getFirst(), rounds.subList(WARM_UP_ROUNDS, rounds.size()))
            .medianNanos()
        / 1e3
        / LOOKUPS;
  }
}
