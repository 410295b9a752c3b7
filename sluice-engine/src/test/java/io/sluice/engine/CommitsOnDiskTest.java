package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.directory.WritableDirectory;
import io.sluice.storage.disk.Disk;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What goes on while a commit waits for the disk, and what compaction leaves on it.
@Timeout(60)
class CommitsOnDiskTest {
  @TempDir Path folder;

  @Test
  void duringTheSyncReadersGoOnAndACancellationComesTooLate() {
    FragileDevice device = new FragileDevice(null);
    try (TestDatabase db =
            Directories.open(folder, new WritableDirectory.Options(new Disk(device), 3, 1 << 20));
        Session writer = db.database.connect()) {
      db.run("CREATE TABLE t (i bigint)");
      long rows = 0;
      for (String sql : List.of("INSERT INTO t VALUES (7) RETURNING i", "COMMIT")) {
        if (sql.equals("COMMIT")) {
          writer.execute("BEGIN").close();
          writer.execute("INSERT INTO t VALUES (8)").close();
        }
        Cancellation cancellation = new Cancellation();
        Set<Long> seen = new HashSet<>();
        device.setHook(
            (call, _) -> {
              if (call.equals("sync")) {
                cancellation.cancel();
                seen.add(
                    CompletableFuture.supplyAsync(() -> db.longs("SELECT count(*) FROM t")[0])
                        .join());
              }
            });
        try (Result result = writer.execute(sql, List.of(), cancellation)) {
          TestDatabase.cells(result);
          assertThat(result.commandTag()).isIn("INSERT 0 1", "COMMIT");
        }
        device.setHook((_, _) -> {});
        assertThat(seen).containsExactly(rows++);
      }
      assertThat(db.longs("SELECT i FROM t")).containsExactly(7, 8);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ROUNDROBIN", "REPLICATION"})
  void vacuumGivesSpaceBackAndTheOrderSurvivesAReopening(String distribution) {
    long before;
    try (TestDatabase db = Directories.open(folder, 3);
        Session other = db.database.connect()) {
      db.run(
          "CREATE TABLE t DISTRIBUTE BY %s AS SELECT i, hash(i) AS h FROM generate_series(1::bigint, 400000) i"
              .formatted(distribution));
      before = segmentBytes();
      other.execute("BEGIN").close();
      other.execute("DELETE FROM t WHERE i % 1000 = 0").close();
      db.run("DELETE FROM t WHERE i % 4 <> 0; VACUUM t");
      other.execute("COMMIT").close();
    }
    try (TestDatabase db = Directories.open(folder)) {
      TestDatabase.assertSame(
          db.longs("SELECT i FROM t WHERE h = hash(i)"),
          LongStream.rangeClosed(1, 400000).filter(i -> i % 4 == 0 && i % 1000 != 0));
    }
    assertThat(segmentBytes()).isLessThan(before / 2);
    Directories.assertSound(folder);
  }

  private long segmentBytes() {
    return Directories.segmentFiles(folder).stream()
        .mapToLong(file -> file.toFile().length())
        .sum();
  }
}
