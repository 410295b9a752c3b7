package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// Compares tables that have two unique keys with a model, as transactions overlap.
/// `-Dsluice.keys.steps=N` runs longer.
class KeyModelTest {
  private static final int STEPS = Integer.getInteger("sluice.keys.steps", 250);
  private static final int KEYS = 12;

  static Stream<Arguments> layouts() {
    return Stream.of(
        Arguments.of(Topology.ONE_NODE, "ROUNDROBIN"),
        Arguments.of(Topology.THREE_NODES, "ROUNDROBIN"),
        Arguments.of(Topology.TWO_NODES_ENCODED, "REPLICATION"),
        Arguments.of(Topology.THREE_NODES_ENCODED, "HASH (id)"));
  }

  /// One version of a row. Each write makes a new one.
  private record Row(int id, int name, int version) {
    boolean clashes(Row other) {
      return id == other.id || name == other.name;
    }

    String values() {
      return "(%d, 'n%d', %d)".formatted(id, name, version);
    }

    @Override
    public String toString() {
      return "%d|n%d|%d".formatted(id, name, version);
    }
  }

  /// An open transaction.
  private record Client(Session session, Set<Row> first, Set<Row> rows) {}

  @ParameterizedTest
  @MethodSource("layouts")
  void overlappingTransactionsEndAsTheModelSays(Topology topology, String distribution) {
    Random random = new Random(topology.ordinal());
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run(
          "CREATE TABLE t (id int PRIMARY KEY, name text UNIQUE, version int) DISTRIBUTE BY "
              + distribution);
      Set<Row> committed = new HashSet<>();
      List<Client> clients = new ArrayList<>();
      for (int step = 0; step < STEPS; step++) {
        while (clients.size() < 3) {
          Client client =
              new Client(db.database.connect(), Set.copyOf(committed), new HashSet<>(committed));
          client.session().execute("BEGIN").close();
          assertSees(client, "", _ -> true);
          clients.add(client);
        }
        Client client = clients.get(random.nextInt(clients.size()));
        if (random.nextInt(3) == 0) {
          commit(client, committed);
          clients.remove(client);
        } else {
          change(client, random, 2 * step);
          int id = random.nextInt(KEYS);
          assertSees(
              client,
              "WHERE name IN ('n%d', 'n0')".formatted(id),
              row -> row.name() == id || row.name() == 0);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void racingStatementsAddEachKeyOnce(Topology topology, String distribution) {
    int threads = 4;
    int rounds = STEPS / 10;
    AtomicInteger winners = new AtomicInteger();
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run("CREATE TABLE t (id int PRIMARY KEY, n int) DISTRIBUTE BY " + distribution);
      try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
        IntStream.range(0, threads)
            .mapToObj(
                thread ->
                    CompletableFuture.runAsync(
                        () -> {
                          Session session = db.database.connect();
                          for (int round = 0; round < rounds; round++) {
                            session
                                .execute(
                                    "INSERT INTO t VALUES (%d, 1) ON CONFLICT (id) DO UPDATE SET n = t.n + 1"
                                        .formatted(3 * round))
                                .close();
                            session
                                .execute(
                                    "INSERT INTO t VALUES (%d, 0)"
                                        .formatted(3 * (round * threads + thread) + 1))
                                .close();
                            SqlState state =
                                outcome(
                                    session,
                                    "INSERT INTO t VALUES (%d, 0)".formatted(3 * round + 2));
                            assertThat(state).isIn(null, SqlState.UNIQUE_VIOLATION);
                            winners.addAndGet(state == null ? 1 : 0);
                          }
                        },
                        pool))
            .toList()
            .forEach(CompletableFuture::join);
      }
      assertThat(winners).hasValue(rounds);
      assertThat(db.rows("SELECT count(*), min(n), max(n) FROM t GROUP BY id % 3 ORDER BY id % 3"))
          .containsExactly(
              rounds + "|" + threads + "|" + threads, rounds * threads + "|0|0", rounds + "|0|0");
    }
  }

  private static void change(Client client, Random random, int version) {
    Row first = new Row(random.nextInt(KEYS), random.nextInt(KEYS), version);
    Row second = new Row(random.nextInt(KEYS), random.nextInt(KEYS), version + 1);
    String insert = "INSERT INTO t VALUES " + first.values();
    Set<Row> rows = new HashSet<>(client.rows());
    String sql =
        switch (random.nextInt(5)) {
          case 0 -> {
            rows.add(first);
            yield insert;
          }
          case 1 -> {
            Stream.of(first, second)
                .forEachOrdered(
                    row -> {
                      if (rows.stream().noneMatch(row::clashes)) {
                        rows.add(row);
                      }
                    });
            yield insert + ", " + second.values() + " ON CONFLICT DO NOTHING";
          }
          case 2 -> {
            rows.removeIf(row -> row.name() == first.name());
            rows.add(first);
            yield insert
                + " ON CONFLICT (name) DO UPDATE SET id = excluded.id, version = excluded.version";
          }
          case 3 -> {
            if (rows.removeIf(row -> row.id() == second.id())) {
              rows.add(first);
            }
            yield "UPDATE t SET (id, name, version) = "
                + first.values()
                + " WHERE id = "
                + second.id();
          }
          default -> {
            rows.removeIf(row -> row.id() == first.id() || row.id() == second.id());
            yield "DELETE FROM t WHERE id IN (%d, %d)".formatted(first.id(), second.id());
          }
        };
    client.session().execute("SAVEPOINT s").close();
    assertThat(outcome(client.session(), sql))
        .as(sql)
        .isEqualTo(isUnique(rows) ? null : SqlState.UNIQUE_VIOLATION);
    if (isUnique(rows)) {
      client.rows().clear();
      client.rows().addAll(rows);
    } else {
      client.session().execute("ROLLBACK TO s").close();
    }
  }

  /// It succeeds exactly if the rows that it removed are still there, and no key then stands twice.
  private static void commit(Client client, Set<Row> committed) {
    List<Row> removed =
        client.first().stream().filter(row -> !client.rows().contains(row)).toList();
    Set<Row> merged = new HashSet<>(committed);
    removed.forEach(merged::remove);
    client.rows().stream().filter(row -> !client.first().contains(row)).forEach(merged::add);
    boolean succeeds = committed.containsAll(removed) && isUnique(merged);
    assertThat(outcome(client.session(), "COMMIT"))
        .isEqualTo(succeeds ? null : SqlState.SERIALIZATION_FAILURE);
    client.session().close();
    if (succeeds) {
      committed.clear();
      committed.addAll(merged);
    }
  }

  private static boolean isUnique(Set<Row> rows) {
    return rows.stream().allMatch(row -> rows.stream().filter(row::clashes).count() == 1);
  }

  private static void assertSees(Client client, String where, Predicate<Row> test) {
    try (Result result = client.session().execute("SELECT * FROM t " + where)) {
      assertThat(TestDatabase.cells(result).stream().map(cells -> String.join("|", cells)))
          .containsExactlyInAnyOrderElementsOf(
              client.rows().stream().filter(test).map(Row::toString).toList());
    }
  }

  /// Null for success.
  private static SqlState outcome(Session session, String sql) {
    try {
      session.execute(sql).close();
      return null;
    } catch (SluiceException failure) {
      return failure.state();
    }
  }
}
