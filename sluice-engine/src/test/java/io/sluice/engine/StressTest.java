package io.sluice.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Sixteen connections make transfers, read totals, define things and cancel their statements. What
/// is there in the end is exactly what they were told had been committed, and nothing leaks.
class StressTest {
  private static final int CONNECTIONS = 16;

  /// For each kind of database.
  private static final Duration LENGTH =
      Duration.ofSeconds(Long.getLong("sluice.stress.seconds", 1));

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"false,1,false", "false,3,true", "true,1,true", "true,3,false"})
  void everyTotalIsRight(boolean isOnDisk, int nodes, boolean hasKeys) throws Exception {
    Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
    Supplier<TestDatabase> open =
        () ->
            new TestDatabase(
                isOnDisk ? Database.open(folder, nodes, false) : Database.inMemory(nodes));
    List<BankClient> clients;
    try (TestDatabase db = open.get()) {
      db.run(
"""
CREATE TABLE accounts (id integer %1$s, balance bigint);
CREATE TABLE counters (id integer %1$s, hits bigint) DISTRIBUTE BY REPLICATION;
CREATE TABLE ledger (client integer, serial bigint, payer integer, payee integer, amount integer %2$s) DISTRIBUTE BY HASH (client);
CREATE TABLE events (client integer, serial bigint);
INSERT INTO accounts SELECT i - 1, %3$d FROM generate_series(1, %4$d) AS i"""
              .formatted(
                  hasKeys ? "PRIMARY KEY" : "",
                  hasKeys ? ", UNIQUE (client, serial)" : "",
                  BankClient.OPENING_BALANCE,
                  BankClient.ACCOUNTS));
      clients = work(db.database, hasKeys);
      assertAllIsThere(db, clients, hasKeys);
      if (!isOnDisk) {
        assertDroppingFreesAll(db);
      }
    }
    if (isOnDisk) {
      try (TestDatabase db = open.get()) {
        assertAllIsThere(db, clients, hasKeys);
        assertDroppingFreesAll(db);
      }
    }
    assertThat(heldFiles()).isEmpty();
    if (isOnDisk) {
      assertThat(Directories.segmentFiles(folder)).isEmpty();
      Directories.assertSound(folder);
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("sluice") && !threadsBefore.contains(thread)) {
        assertThat(thread.join(Duration.ofSeconds(5))).as("%s has ended", thread).isTrue();
      }
    }
  }

  private static List<BankClient> work(Database database, boolean hasKeys) throws Exception {
    long deadline = System.nanoTime() + LENGTH.toNanos();
    AtomicBoolean hasFailed = new AtomicBoolean();
    ExecutorService threads =
        Executors.newFixedThreadPool(CONNECTIONS, Thread.ofPlatform().daemon().factory());
    try (ScheduledExecutorService canceller = Executors.newSingleThreadScheduledExecutor()) {
      List<BankClient> clients =
          IntStream.range(0, CONNECTIONS)
              .mapToObj(number -> new BankClient(database.connect(), number, hasKeys, canceller))
              .toList();
      CompletableFuture.allOf(
              clients.stream()
                  .map(
                      client ->
                          CompletableFuture.runAsync(
                                  () -> {
                                    for (int done = 0;
                                        !hasFailed.get()
                                            && (done < 10 || System.nanoTime() < deadline);
                                        done++) {
                                      client.act(database);
                                    }
                                  },
                                  threads)
                              .whenComplete(
                                  (_, failure) -> hasFailed.compareAndSet(false, failure != null)))
                  .toArray(CompletableFuture<?>[]::new))
          .get(LENGTH.plus(PATIENCE).toSeconds(), TimeUnit.SECONDS);
      clients.forEach(BankClient::leave);
      return clients;
    } finally {
      threads.shutdown();
    }
  }

  private static void assertAllIsThere(TestDatabase db, List<BankClient> clients, boolean hasKeys) {
    assertThat(db.longs("SELECT sum(balance)::bigint FROM accounts"))
        .containsExactly(BankClient.TOTAL);
    assertThat(db.longs(BankClient.UNEXPLAINED)).containsExactly(0);
    assertThat(db.longs("SELECT count(*) FROM events WHERE client < 0")).containsExactly(0);
    for (int number = 0; number < CONNECTIONS; number++) {
      // Without ORDER BY, since each client's rows must have kept their order.
      BankClient client = clients.get(number);
      TestDatabase.assertSame(
          db.longs("SELECT serial FROM ledger WHERE client = " + number),
          client.transfers.stream().mapToLong(Long::longValue));
      TestDatabase.assertSame(
          db.longs("SELECT serial FROM events WHERE client = " + number),
          client.events.stream().mapToLong(Long::longValue));
    }
    assertThat(db.longs("SELECT sum(hits)::bigint FROM counters"))
        .containsExactly(clients.stream().mapToLong(client -> client.upserts).sum());
    if (hasKeys) {
      assertThat(db.longs("SELECT count(*) - count(DISTINCT id) FROM counters")).containsExactly(0);
    }
    assertThat(clients)
        .anyMatch(client -> !client.transfers.isEmpty())
        .anyMatch(client -> client.totalsRead > 0)
        .anyMatch(client -> client.cancellations > 0);
  }

  /// A snapshot or segment that had been forgotten would still be charged.
  private static void assertDroppingFreesAll(TestDatabase db) {
    db.run("DROP SCHEMA public CASCADE");
    db.database.compactor().close();
    assertThat(db.usedBytes()).isZero();
  }

  /// The files of the folder that are open or mapped, where the system tells.
  private List<String> heldFiles() throws IOException {
    Path process = Path.of("/proc/self");
    if (!Files.isDirectory(process)) {
      return List.of();
    }
    List<String> held = new ArrayList<>(Files.readAllLines(process.resolve("maps")));
    for (File descriptor : requireNonNull(process.resolve("fd").toFile().listFiles())) {
      held.add(descriptor.getCanonicalPath());
    }
    return held.stream().filter(line -> line.contains(folder.toString())).toList();
  }
}
