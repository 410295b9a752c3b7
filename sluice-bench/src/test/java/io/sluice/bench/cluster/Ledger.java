package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// Clients that write and read without a pause, and compare every answer with what they have been
/// told was committed.
final class Ledger implements AutoCloseable {
  private static final Map<String, String> TABLES =
      new TreeMap<>(Map.of("copied", "REPLICATION", "hashed", "HASH (i)", "spread", "ROUNDROBIN"));

  /// The tables hold so many of the latest batches.
  private static final int KEPT = 4;

  private static final int FIXED_ROWS = 100_000;
  private static final long PAUSE_MILLIS = 100;

  private interface Step {
    void run(java.sql.Connection connection) throws SQLException;
  }

  final AtomicLong checkCount = new AtomicLong();
  private final Deployment cluster;

  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private volatile boolean isClosed;

  /// The last batch that is known to be committed, and the last that may be.
  private volatile int sureBatch;

  private volatile int possibleBatch;

  /// Events are single statements, which no client ever repeats.
  private final AtomicInteger lastEvent = new AtomicInteger();

  private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
  private final Set<Integer> refused = ConcurrentHashMap.newKeySet();

  Ledger(Deployment cluster) throws SQLException {
    this.cluster = cluster;
    try (var connection = cluster.connectPatiently()) {
      for (var table : TABLES.entrySet()) {
        Answers.of(
            connection,
            "CREATE TABLE %s (batch int, i bigint, h bigint) DISTRIBUTE BY %s"
                .formatted(table.getKey(), table.getValue()));
      }
      Answers.of(connection, "CREATE TABLE progress AS SELECT 0 AS batch");
      Answers.of(
          connection, "CREATE TABLE events (event int, i bigint, h bigint) DISTRIBUTE BY HASH (i)");
      Answers.of(
          connection,
          "CREATE TABLE fixed AS SELECT i, hash(i) AS h FROM generate_series(1::bigint, %d) AS t(i)"
              .formatted(FIXED_ROWS));
    }
    for (Step step : List.<Step>of(this::writeBatch, this::writeEvent, this::check)) {
      Thread.ofPlatform().daemon().start(() -> repeat(step));
    }
  }

  long commitCount() {
    return sureBatch + acknowledged.size();
  }

  /// Whether a new client can write, and read from every shard.
  boolean isServed() {
    try (var connection = cluster.connect(3)) {
      writeEvent(connection);
      checkFixed(connection);
      return true;
    } catch (SQLException failure) {
      requireExcusable(failure);
      return false;
    }
  }

  void assertRight() {
    if (!failures.isEmpty()) {
      throw new AssertionError(failures.peek());
    }
  }

  void check(java.sql.Connection connection) throws SQLException {
    checkBatches(connection);
    checkEvents(connection);
    checkFixed(connection);
    checkCount.incrementAndGet();
  }

  @Override
  public void close() {
    isClosed = true;
  }

  /// Most are small enough for the catalog's log, and some make a file in every shard.
  private static int sizeOf(int number, int largeOneIn) {
    return number % largeOneIn == 0 ? 60_000 : 1 + number % 20;
  }

  private static String rowsOf(int number, int size) {
    return "SELECT %1$d, i, hash(i + %1$d) FROM generate_series(1::bigint, %2$d) AS t(i)"
        .formatted(number, size);
  }

  private static String totalsOf(int number, long size) {
    return "%d|%d|%d".formatted(number, size, size * (size + 1) / 2);
  }

  /// One transaction over all tables. An earlier attempt whose outcome is unknown conflicts with
  /// it.
  private void writeBatch(java.sql.Connection connection) throws SQLException {
    Answers.of(connection, "BEGIN");
    int batch =
        Integer.parseInt(
            Answers.of(connection, "UPDATE progress SET batch = batch + 1 RETURNING batch")
                .getFirst());
    assertThat(batch - 1).as("the last batch").isBetween(sureBatch, possibleBatch);
    for (String table : TABLES.keySet()) {
      Answers.of(connection, "INSERT INTO %s %s".formatted(table, rowsOf(batch, sizeOf(batch, 3))));
      Answers.of(connection, "DELETE FROM %s WHERE batch = %d".formatted(table, batch - KEPT));
    }
    possibleBatch = Math.max(possibleBatch, batch);
    Answers.of(connection, "COMMIT");
    sureBatch = batch;
  }

  private void writeEvent(java.sql.Connection connection) throws SQLException {
    int event = lastEvent.incrementAndGet();
    try {
      Answers.of(connection, "INSERT INTO events " + rowsOf(event, sizeOf(event, 200)));
      acknowledged.add(event);
    } catch (PSQLException failure) {
      ServerErrorMessage said = failure.getServerErrorMessage();
      if (said != null
          && "ERROR".equals(said.getSeverity())
          && !"08007".equals(failure.getSQLState())) {
        refused.add(event);
      }
      throw failure;
    }
  }

  private void checkBatches(java.sql.Connection connection) throws SQLException {
    int sure = sureBatch;
    List<String> rows =
        Answers.of(
            connection,
            TABLES.keySet().stream()
                .map(
                    table ->
                        "SELECT '%1$s', batch, count(*), sum(i) FROM %1$s WHERE h = hash(i + batch) GROUP BY batch"
                            .formatted(table))
                .collect(
                    Collectors.joining(
                        " UNION ALL ",
                        "SELECT '', batch, 0, 0 FROM progress UNION ALL ",
                        " ORDER BY 1, 2")));
    int last = Integer.parseInt(rows.getFirst().split("\\|", -1)[1]);
    assertThat(last).as("the last batch").isBetween(sure, possibleBatch);
    assertThat(rows.subList(1, rows.size()))
        .isEqualTo(
            TABLES.keySet().stream()
                .flatMap(
                    table ->
                        IntStream.rangeClosed(Math.max(1, last - KEPT + 1), last)
                            .mapToObj(batch -> table + "|" + totalsOf(batch, sizeOf(batch, 3))))
                .toList());
  }

  private void checkEvents(java.sql.Connection connection) throws SQLException {
    Set<Integer> missing = new HashSet<>(acknowledged);
    for (String row :
        Answers.of(
            connection,
            "SELECT event, count(*), sum(i) FROM events WHERE h = hash(i + event) GROUP BY event")) {
      int event = Integer.parseInt(row.substring(0, row.indexOf('|')));
      assertThat(row).isEqualTo(totalsOf(event, sizeOf(event, 200)));
      assertThat(refused.contains(event)).as("event %d was refused", event).isFalse();
      missing.remove(event);
    }
    assertThat(missing).as("acknowledged events that are lost").isEmpty();
  }

  /// Streams between all nodes, and a long answer in the order of its insertion.
  private static void checkFixed(java.sql.Connection connection) throws SQLException {
    assertThat(Answers.of(connection, "SELECT count(*) FROM fixed a JOIN fixed b USING (h)"))
        .containsExactly("" + FIXED_ROWS);
    assertThat(
            Answers.of(connection, "SELECT i FROM fixed WHERE i % 5 = 0").stream()
                .mapToInt(Integer::parseInt)
                .toArray())
        .isEqualTo(IntStream.rangeClosed(1, FIXED_ROWS / 5).map(i -> 5 * i).toArray());
  }

  private void repeat(Step step) {
    try {
      while (!isClosed) {
        try (var connection = cluster.connect(30)) {
          while (!isClosed) {
            step.run(connection);
            Thread.sleep(PAUSE_MILLIS);
          }
        } catch (SQLException failure) {
          requireExcusable(failure);
          Thread.sleep(PAUSE_MILLIS);
        }
      }
    } catch (InterruptedException | RuntimeException | AssertionError failure) {
      failures.add(failure);
    }
  }

  private static void requireExcusable(SQLException failure) {
    if (failure.getSQLState() == null || !failure.getSQLState().matches("08...|57P0[13]|40001")) {
      throw new AssertionError("no fault explains " + failure.getSQLState(), failure);
    }
  }
}
