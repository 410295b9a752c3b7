package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/// Eight connections that each commit one row after another. The engines take turns of a second.
record SmallCommits(Laboratory lab) {
  private static final int CONNECTIONS = 8;

  /// Eight busy threads leave the JIT compiler little of a small machine.
  private static final int WARM_UP_TURNS = 12;

  private static final long TURN_NANOS = TimeUnit.SECONDS.toNanos(1);

  void run() {
    Report.Table table =
        lab.report()
            .table(
                "Single-row commits a second, from eight connections",
                "Table",
                "Sluice",
                "DuckDB",
                "Ratio");
    for (String key : List.of("", "PRIMARY KEY")) {
      try (Writers sluice = new Writers(Contender.SLUICE_DIRECTORY, key);
          Writers duckDb = new Writers(Contender.DUCKDB_FILE, key)) {
        double[][] rates = new double[2][lab.method().runs()];
        for (int turn = -WARM_UP_TURNS; turn < lab.method().runs(); turn++) {
          rates[0][Math.max(turn, 0)] = sluice.takeTurn();
          rates[1][Math.max(turn, 0)] = duckDb.takeTurn();
        }
        sluice.requireAllRows();
        duckDb.requireAllRows();
        double own = StorageStudy.median(rates[0]);
        double peer = StorageStudy.median(rates[1]);
        table.row(key.isEmpty() ? "No key" : key, (long) own, (long) peer, own / peer);
      } catch (SQLException | IOException | InterruptedException | ExecutionException failure) {
        throw new BenchException("committing failed: " + failure, failure);
      }
    }
  }

  private final class Writers implements AutoCloseable {
    private final List<Connection> connections = new ArrayList<>();
    private final AtomicLong rowCount = new AtomicLong();

    Writers(Contender contender, String key) throws SQLException, IOException {
      Path scratch = Files.createTempDirectory(lab.directory(), contender.name());
      for (int i = 0; i < CONNECTIONS; i++) {
        connections.add(contender.connect(1, scratch));
      }
      try (Statement statement = connections.getFirst().createStatement()) {
        statement.execute("CREATE TABLE events (id bigint %s, note text)".formatted(key));
      }
    }

    /// Returns the commits a second.
    double takeTurn() throws InterruptedException, ExecutionException {
      long before = rowCount.get();
      long start = System.nanoTime();
      try (ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS)) {
        List<Future<Long>> ends =
            connections.stream()
                .map(each -> threads.submit(() -> insertUntil(each, start + TURN_NANOS)))
                .toList();
        long end = start;
        for (Future<Long> each : ends) {
          end = Math.max(end, each.get());
        }
        return (rowCount.get() - before) * 1e9 / (end - start);
      }
    }

    void requireAllRows() throws SQLException {
      long count = rowCount.get();
      try (Statement statement = connections.getFirst().createStatement();
          ResultSet row = statement.executeQuery("SELECT count(*), sum(id) FROM events")) {
        if (!row.next() || row.getLong(1) != count || row.getLong(2) != count * (count + 1) / 2) {
          throw new BenchException("the table does not hold the " + count + " committed rows");
        }
      }
    }

    private long insertUntil(Connection connection, long endNanos) throws SQLException {
      try (var insert = connection.prepareStatement("INSERT INTO events VALUES (?, ?)")) {
        while (System.nanoTime() < endNanos) {
          long id = rowCount.incrementAndGet();
          insert.setLong(1, id);
          insert.setString(2, "event " + id);
          insert.executeUpdate();
        }
      }
      return System.nanoTime();
    }

    @Override
    public void close() throws SQLException {
      for (Connection connection : connections) {
        connection.close();
      }
    }
  }
}
