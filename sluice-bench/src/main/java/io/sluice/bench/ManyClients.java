package io.sluice.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/// Many connections that run short statements with checked answers, while memory is watched.
record ManyClients(Laboratory lab) {
  private static final int CONNECTIONS = 200;
  private static final int KEYS = 100_000;
  private static final int PERIODS = 10;
  private static final Duration PERIOD = Duration.ofSeconds(30);
  private static final int STATEMENTS_PER_WRITE = 100;

  void run(String title, SluiceServer server) throws SQLException, InterruptedException {
    try (Engine admin = new JdbcEngine(server.connect(), lab.directory())) {
      admin.execute(
          List.of(
              "CREATE TABLE t DISTRIBUTE BY HASH (a) AS SELECT a, 3 * a AS b FROM generate_series(0, %d) s(a)"
                  .formatted(KEYS),
              "CREATE TABLE events (a integer) DISTRIBUTE BY HASH (a)"));
      Report.Table table =
          lab.report()
              .table(
                  CONNECTIONS + " connections to " + title,
                  "Seconds",
                  "Statements a second",
                  "Resident, MB");
      Duration period = Duration.ofMillis((long) (PERIOD.toMillis() * lab.scale()));
      long end = System.nanoTime() + period.toNanos() * PERIODS;
      var statements = new LongAdder();
      long written = 0;
      try (var clients = Executors.newVirtualThreadPerTaskExecutor()) {
        List<Future<Long>> writes =
            IntStream.range(0, CONNECTIONS)
                .mapToObj(seed -> clients.submit(() -> work(server, seed, end, statements)))
                .toList();
        for (int i = 1; i <= PERIODS; i++) {
          Thread.sleep(period);
          table.row(
              period.multipliedBy(i).toSeconds(),
              1000 * statements.sumThenReset() / period.toMillis(),
              server.residentBytes() >> 20);
        }
        for (Future<Long> each : writes) {
          written += each.get();
        }
      } catch (ExecutionException failure) {
        throw new BenchException("a client failed: " + failure.getCause(), failure);
      }
      String count = admin.run(Step.of("SELECT count(*) FROM events")).text();
      if (!count.equals(String.valueOf(written))) {
        throw new BenchException(count + " rows, but " + written + " were written");
      }
    }
  }

  /// Gives the rows that it inserted.
  private static long work(SluiceServer server, int seed, long end, LongAdder statements)
      throws SQLException {
    var random = new Random(seed);
    long written = 0;
    try (Connection connection = server.connect();
        PreparedStatement lookup = connection.prepareStatement("SELECT b FROM t WHERE a = ?");
        PreparedStatement sum = connection.prepareStatement("SELECT sum(b) FROM t WHERE a <= ?");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO events VALUES (?)")) {
      while (System.nanoTime() < end) {
        int key = random.nextInt(KEYS);
        if (random.nextInt(STATEMENTS_PER_WRITE) == 0) {
          insert.setInt(1, key);
          written += insert.executeUpdate();
        } else if (random.nextBoolean()) {
          require(lookup, key, 3L * key);
        } else {
          require(sum, key, 3L * key * (key + 1) / 2);
        }
        statements.increment();
      }
    }
    return written;
  }

  private static void require(PreparedStatement query, int key, long expected) throws SQLException {
    query.setInt(1, key);
    try (ResultSet found = query.executeQuery()) {
      if (!found.next() || found.getLong(1) != expected || found.next()) {
        throw new BenchException("wrong answer for the key " + key);
      }
    }
  }
}
