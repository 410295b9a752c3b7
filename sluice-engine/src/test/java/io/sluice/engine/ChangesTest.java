package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Updates, deletes and merges of tables of many segments leave the rows that a plain map has.
class ChangesTest {
  private static final int ROWS = 200_000;

  @ParameterizedTest
  @CsvSource({
    "ONE_NODE,ROUNDROBIN",
    "THREE_NODES_ENCODED,ROUNDROBIN",
    "THREE_NODES_ENCODED,HASH (v)",
    "THREE_NODES,REPLICATION"
  })
  void followTheModel(Topology topology, String distribution) {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run("CREATE TABLE keys AS SELECT i FROM generate_series(1::bigint, %d) i".formatted(ROWS));
      // A join promises no order, yet replicas must agree on one.
      db.run(
          "CREATE TABLE t DISTRIBUTE BY %s AS SELECT a.i AS k, a.i AS v FROM keys a JOIN keys b USING (i)"
              .formatted(distribution));
      TreeMap<Long, Long> model = new TreeMap<>();
      LongStream.rangeClosed(1, ROWS).forEach(key -> model.put(key, key));
      Random random = new Random(1);
      for (int round = 0; round < 12; round++) {
        long low = random.nextInt(ROWS);
        long high = low + random.nextInt(random.nextBoolean() ? 100 : ROWS);
        int step = 1 + random.nextInt(4);
        List<Long> chosen =
            LongStream.rangeClosed(Math.max(low, 1), Math.min(high, ROWS))
                .filter(key -> key % step == 0)
                .boxed()
                .toList();
        String test = "@ BETWEEN %d AND %d AND @ %% %d = 0".formatted(low, high, step);
        long present = chosen.stream().filter(model::containsKey).count();
        switch (round % 3) {
          case 0 -> {
            assertThat(tag(db, "DELETE FROM t WHERE " + test.replace("@", "k")))
                .isEqualTo("DELETE " + present);
            chosen.forEach(model::remove);
          }
          case 1 -> {
            String sql =
                "UPDATE t SET v = v + i FROM keys, generate_series(1, 2) twice WHERE i = k AND ";
            assertThat(tag(db, sql + test.replace("@", "i"))).isEqualTo("UPDATE " + present);
            chosen.forEach(key -> model.computeIfPresent(key, Long::sum));
          }
          default -> {
            String sql =
                """
                MERGE INTO t USING (SELECT i FROM keys WHERE %s) s ON i = k
                WHEN MATCHED AND v %% 3 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = -v
                WHEN NOT MATCHED THEN INSERT VALUES (i, 7)"""
                    .formatted(test.replace("@", "i"));
            assertThat(tag(db, sql)).isEqualTo("MERGE " + chosen.size());
            chosen.forEach(key -> model.merge(key, 7L, (old, _) -> old % 3 == 0 ? null : -old));
          }
        }
        TestDatabase.assertSame(
            db.longs("SELECT v FROM t ORDER BY k"),
            model.values().stream().mapToLong(Long::longValue));
        // This join reads every replica.
        assertThat(db.longs("SELECT sum(v + i)::bigint FROM t JOIN keys ON i = k"))
            .containsExactly(
                model.entrySet().stream().mapToLong(row -> row.getKey() + row.getValue()).sum());
      }
    }
  }

  @Test
  void rowsKeepTheirOrderAndUpdatedOnesGoLast() {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES)) {
      db.run("CREATE TABLE t AS SELECT i FROM generate_series(1::bigint, %d) i".formatted(ROWS));
      db.run("DELETE FROM t WHERE i % 3 = 0; UPDATE t SET i = -i WHERE i % 3 = 1");

      TestDatabase.assertSame(
          db.longs("SELECT i FROM t"),
          LongStream.concat(
              LongStream.rangeClosed(1, ROWS).filter(i -> i % 3 == 2),
              LongStream.rangeClosed(1, ROWS).filter(i -> i % 3 == 1).map(i -> -i)));
    }
  }

  @Test
  void aDeletedRowRaisesNoError() {
    try (TestDatabase db = new TestDatabase(Topology.ONE_NODE)) {
      db.run(
          "CREATE TABLE t (s text); INSERT INTO t VALUES ('1'), ('x'), ('1'), ('x'); DELETE FROM t WHERE s = 'x'");

      assertThat(db.rows("SELECT s::int FROM t WHERE s::int > 0")).containsExactly("1", "1");
    }
  }

  @Test
  void repeatedUpdatesOfAllRowsHoldNoMoreMemory() {
    try (TestDatabase db = new TestDatabase(Topology.ONE_NODE)) {
      db.run("CREATE TABLE t AS SELECT hash(i) AS h FROM generate_series(1, %d) i".formatted(ROWS));
      long once = db.usedBytes();
      for (int round = 0; round < 10; round++) {
        db.run("UPDATE t SET h = hash(h)");
      }

      assertThat(db.usedBytes()).isLessThan(2 * once);
    }
  }

  @ParameterizedTest
  @CsvSource({"ONE_NODE,ROUNDROBIN", "THREE_NODES_ENCODED,HASH (k)", "THREE_NODES,REPLICATION"})
  void deletedRowsGiveTheirMemoryBack(Topology topology, String distribution) {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run(
          "CREATE TABLE t DISTRIBUTE BY %s AS SELECT k, hash(k) AS h FROM generate_series(1::bigint, 50000) k"
              .formatted(distribution));
      long once = db.usedBytes();
      for (int kept = 1; kept <= 30; kept++) {
        db.run("UPDATE t SET h = hash(h) WHERE k > " + kept);
      }

      db.database.compactor().catchUp();
      TestDatabase.assertSame(
          db.longs("SELECT k FROM t ORDER BY k"), LongStream.rangeClosed(1, 50000));
      assertThat(db.usedBytes()).isLessThan(4 * once);
    }
  }

  @ParameterizedTest
  @CsvSource({"ONE_NODE,ROUNDROBIN", "THREE_NODES,ROUNDROBIN", "THREE_NODES,REPLICATION"})
  void smallWritesAreMergedInTheirOrder(Topology topology, String distribution) {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run("CREATE TABLE t (i bigint) DISTRIBUTE BY " + distribution);
      LongStream.range(0, 25).forEach(i -> db.run("INSERT INTO t VALUES (" + i + ")"));
      long beforeAnyMerge = db.usedBytes();
      LongStream.range(25, 1500).forEach(i -> db.run("INSERT INTO t VALUES (" + i + ")"));

      db.database.compactor().catchUp();
      TestDatabase.assertSame(db.longs("SELECT i FROM t"), LongStream.range(0, 1500));
      assertThat(db.usedBytes()).isLessThan(16 * beforeAnyMerge);
    }
  }

  @Test
  void compactionLeavesAnOpenTransactionAlone() {
    try (TestDatabase db = new TestDatabase(Topology.ONE_NODE);
        Session other = db.database.connect()) {
      db.run("CREATE TABLE t AS SELECT i FROM generate_series(1::bigint, 50000) i");
      other.execute("BEGIN").close();
      other.execute("UPDATE t SET i = 0 WHERE i = 1").close();
      db.run("DELETE FROM t WHERE i > 3; SELECT 1");
      other.execute("COMMIT").close();

      assertThat(db.longs("SELECT i FROM t")).containsExactly(2, 3, 0);
    }
  }

  private static String tag(TestDatabase db, String sql) {
    try (Result result = db.session.execute(sql)) {
      return result.commandTag();
    }
  }
}
