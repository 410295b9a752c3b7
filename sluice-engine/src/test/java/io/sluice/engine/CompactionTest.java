package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.engine.catalog.Pin;
import io.sluice.sql.Script;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/// Compaction frees space, and nobody can tell otherwise that it has run.
@ParameterizedClass
@CsvSource({
  "ONE_NODE,ROUNDROBIN",
  "THREE_NODES_ENCODED,ROUNDROBIN",
  "THREE_NODES,HASH (k)",
  "THREE_NODES,REPLICATION"
})
class CompactionTest {
  private static final int ROWS = 150_000;

  private final TestDatabase db;
  private final Session other;
  private final boolean keepsOrder;

  CompactionTest(TestDatabase.Topology topology, String distribution) {
    db = new TestDatabase(topology);
    other = db.database.connect();
    keepsOrder = !distribution.startsWith("HASH");
    db.run("CREATE TABLE t (k bigint, h bigint) DISTRIBUTE BY " + distribution);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void transactionsDeleteTheRowsThatTheySawWhereverThoseHaveGone() {
    Random random = new Random(7);
    List<Long> model = new ArrayList<>();
    long next = 0;
    for (int round = 0; round < 6; round++) {
      long count = round == 0 ? ROWS : 1 + random.nextInt(20_000);
      insert(next, next + count);
      LongStream.range(next, next + count).forEach(model::add);
      next += count;
      int late = random.nextInt(97);
      int early = (late + 1 + random.nextInt(96)) % 97;
      run(other, "BEGIN; DELETE FROM t WHERE k % 97 = " + late);
      model.removeIf(k -> k % 97 == late);
      for (String vacuum : List.of("VACUUM t", "VACUUM FULL t")) {
        db.run(
            "DELETE FROM t WHERE k %% 97 = %d AND k < %d"
                .formatted(early, next / (vacuum.contains("FULL") ? 1 : 2)));
        db.run(vacuum);
      }
      model.removeIf(k -> k % 97 == early);
      run(other, "COMMIT");
      assertRows(model.stream().mapToLong(Long::longValue));
    }
  }

  @Test
  void twoDeletesOfOneRowStillConflict() {
    insert(0, 1000);
    for (String script :
        List.of("DELETE FROM t WHERE k = %d; VACUUM", "VACUUM FULL; DELETE FROM t WHERE k = %d")) {
      int key = script.length();
      run(db.session, "BEGIN; DELETE FROM t WHERE k = " + key);
      run(other, script.formatted(key));
      assertThat(db.failure("COMMIT").state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
    }
    assertThat(db.longs("SELECT count(*) FROM t")).containsExactly(998);
  }

  @Test
  void rowsThatAreDeletedDuringACopyStayDeleted() {
    insert(0, ROWS);
    AtomicBoolean isDone = new AtomicBoolean();
    CompletableFuture<Void> vacuums =
        CompletableFuture.runAsync(
            () -> {
              while (!isDone.get()) {
                run(other, "VACUUM FULL t");
              }
            });
    try {
      for (int k = 0; k < ROWS; k += 1500) {
        db.run("BEGIN; DELETE FROM t WHERE k = %d; COMMIT".formatted(k));
      }
    } finally {
      isDone.set(true);
      vacuums.join();
    }
    assertRows(LongStream.range(0, ROWS).filter(k -> k % 1500 != 0));
  }

  @Test
  void aDropOrRewriteDoesNotConflictWithIt() {
    insert(0, 1000);
    run(other, "BEGIN; ALTER TABLE t ADD c integer");
    db.run("VACUUM FULL t");
    run(other, "COMMIT");
    assertRows(LongStream.range(0, 1000));
  }

  @Test
  void vacuumFreesEveryDeletedRowOnceNoOneSeesIt() {
    insert(0, ROWS);
    run(other, "BEGIN; SELECT 1 FROM t LIMIT 1");
    db.run("DELETE FROM t WHERE k % 5 = 0");
    long before = storedBytes();
    db.run("VACUUM ANALYZE");
    assertThat(storedBytes()).isLessThan(before);
    assertThat(manifest().placedSegments()).allMatch(segment -> segment.deleted().isEmpty());
    try (Result old = other.execute("SELECT count(h) FROM t")) {
      assertThat(TestDatabase.longs(old)).containsExactly(ROWS);
    }
    long withBothCopies = db.usedBytes();
    run(other, "COMMIT");
    assertThat(db.usedBytes()).isLessThan(withBothCopies);
    List<SegmentInfo> settled = manifest().segments();
    db.run("VACUUM");
    assertThat(manifest().segments()).isEqualTo(settled);
    assertRows(LongStream.range(0, ROWS).filter(k -> k % 5 != 0));
  }

  @Test
  void smallSegmentsAndDeletedRowsGoInTheBackgroundBesideAnOpenTransaction()
      throws InterruptedException {
    run(other, "BEGIN; SELECT count(*) FROM t");
    LongStream.range(0, 300).forEach(this::insertOne);
    insert(300, ROWS);
    LongStream.range(ROWS, ROWS + 300).forEach(this::insertOne);
    long before = storedBytes();
    db.run("DELETE FROM t WHERE k % 4 <> 0 AND k BETWEEN 300 AND " + (ROWS - 1));
    int most = 80 * db.database.nodeCount();
    for (int wait = 0;
        wait < 3000 && (manifest().segments().size() > most || storedBytes() > before / 2);
        wait++) {
      Thread.sleep(10);
    }
    assertThat(manifest().segments()).hasSizeLessThanOrEqualTo(most);
    assertThat(storedBytes()).isLessThanOrEqualTo(before / 2);
    assertRows(LongStream.range(0, ROWS + 300).filter(k -> k % 4 == 0 || k < 300 || k >= ROWS));
  }

  @Test
  void aLongTransactionMergesItsOwnRowsAndCanStillRollBack() {
    insert(0, 10);
    db.run("BEGIN; DELETE FROM t WHERE k = 3");
    LongStream.range(20, 230).forEach(this::insertOne);
    db.run("SAVEPOINT half; DELETE FROM t WHERE k = 25");
    LongStream.range(1000, 1200).forEach(this::insertOne);
    db.run("ROLLBACK TO half; DELETE FROM t WHERE k = 26");
    LongStream.range(230, 400).forEach(this::insertOne);
    run(
        other,
        "INSERT INTO t SELECT k, hash(k) FROM generate_series(10::bigint, 19) k; VACUUM FULL");
    db.run("COMMIT");
    assertThat(manifest().segments()).hasSizeLessThan(80 * db.database.nodeCount());
    assertRows(LongStream.range(0, 400).filter(k -> k != 3 && k != 26));
  }

  private void insert(long from, long to) {
    db.run(
        "INSERT INTO t SELECT k, hash(k) FROM generate_series(%d::bigint, %d) k"
            .formatted(from, to - 1));
  }

  private void insertOne(long k) {
    db.run("INSERT INTO t VALUES (%d, hash(%<d::bigint))".formatted(k));
  }

  /// The join reads every replica.
  private void assertRows(LongStream keys) {
    long[] expected = keys.toArray();
    TestDatabase.assertSame(
        db.longs("SELECT k FROM t WHERE h = hash(k)" + (keepsOrder ? "" : " ORDER BY k")),
        LongStream.of(expected));
    db.run("CREATE OR REPLACE TEMP TABLE keys AS SELECT k FROM t");
    assertThat(db.longs("SELECT sum(k)::bigint FROM t JOIN keys USING (k)"))
        .containsExactly(LongStream.of(expected).sum());
  }

  private TableManifest manifest() {
    try (Pin pin = db.database.catalog().pin()) {
      return pin.version().manifests().getFirst();
    }
  }

  private long storedBytes() {
    return manifest().segments().stream().mapToLong(SegmentInfo::bytes).sum();
  }

  private static void run(Session session, String script) {
    for (Script.Piece piece : Script.split(script)) {
      try (Result result = session.execute(piece.text())) {
        TestDatabase.cells(result);
      }
    }
  }
}
