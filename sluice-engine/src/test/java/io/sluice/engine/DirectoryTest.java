package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A database in a directory, as its users meet it.
class DirectoryTest {
  private @TempDir Path scratch;

  @Test
  void singleRowCommitsMakeNoFiles() {
    try (TestDatabase db = Directories.open(scratch)) {
      db.run("CREATE TABLE t (i int)");
      IntStream.range(0, 2000).forEach(i -> db.run("INSERT INTO t VALUES (" + i + ")"));
      assertThat(Directories.segmentFiles(scratch)).isEmpty();
    }
    try (TestDatabase db = Directories.open(scratch)) {
      TestDatabase.assertSame(db.longs("TABLE t"), LongStream.range(0, 2000));
    }
  }

  @Test
  void temporaryTablesAndOpenTransactionsLeaveNothing() {
    try (TestDatabase db = Directories.open(scratch)) {
      db.run(
          "CREATE TEMP TABLE own AS %1$s; BEGIN; CREATE TABLE open AS %1$s"
              .formatted(Workload.series(1, 50_000)));
      assertThat(Directories.segmentFiles(scratch)).isNotEmpty();
    }
    assertThat(Directories.segmentFiles(scratch)).isEmpty();
    try (TestDatabase db = Directories.open(scratch)) {
      assertThat(
              db.rows(
                  "SELECT table_name FROM information_schema.tables WHERE table_name IN ('own', 'open')"))
          .isEmpty();
    }
  }

  @Test
  void anotherNumberOfNodesKeepsRowsOrderAndKeys() {
    try (TestDatabase db = Directories.open(scratch, 2)) {
      for (String table :
          List.of("spread", "copied DISTRIBUTE BY REPLICATION", "hashed DISTRIBUTE BY HASH (i)")) {
        db.run("CREATE TABLE %s AS %s".formatted(table, Workload.series(1, 150_000)));
      }
      db.run(
          "ALTER TABLE hashed ADD PRIMARY KEY (i); DELETE FROM spread WHERE i % 10 = 0; DELETE FROM copied WHERE i % 10 = 0");
    }
    for (Integer nodeCount : Arrays.asList(3, 1, 5, null)) {
      try (TestDatabase db = Directories.open(scratch, nodeCount)) {
        assertThat(db.database.nodeCount()).isEqualTo(nodeCount == null ? 5 : nodeCount);
        for (String table : List.of("spread", "copied")) {
          TestDatabase.assertSame(
              db.longs("SELECT i FROM " + table),
              LongStream.rangeClosed(1, 150_000).filter(i -> i % 10 != 0));
        }
        assertThat(
                db.longs("SELECT count(*) FROM hashed JOIN copied USING (i) JOIN spread USING (i)"))
            .containsExactly(135_000);
        assertThat(db.longs("SELECT i FROM hashed WHERE i = 77777")).containsExactly(77_777);
        assertThat(db.failure("INSERT INTO hashed VALUES (5, 0)").state())
            .isEqualTo(SqlState.UNIQUE_VIOLATION);
      }
      Directories.assertSound(scratch);
    }
  }

  @Test
  void aReaderFollowsTheWriterAndKeepsItsFiles() {
    try (TestDatabase writer = Directories.open(scratch)) {
      writer.run("CREATE SEQUENCE s; CREATE TABLE t AS " + Workload.series(1, 50_000));
      try (TestDatabase reader = Directories.openReadOnly(scratch)) {
        for (String write :
            List.of(
                "DELETE FROM t",
                "CREATE TABLE u (a int)",
                "SELECT nextval('s')",
                "VACUUM FULL t")) {
          assertThat(reader.failure(write).state())
              .as(write)
              .isEqualTo(SqlState.READ_ONLY_SQL_TRANSACTION);
        }
        reader.run("BEGIN; SELECT 1 FROM t LIMIT 0");
        writer.run("DROP TABLE t; CREATE TABLE t AS SELECT 9 AS i");
        assertThat(reader.longs("SELECT count(*) FROM t WHERE h = hash(i)"))
            .containsExactly(50_000);
        reader.run("COMMIT");
        assertThat(reader.longs("TABLE t")).containsExactly(9);
        Directories.await("the old files go", () -> Directories.segmentFiles(scratch).isEmpty());
      }
    }
  }

  @Test
  void aBackupIsConsistentWhileWritesGoOn() throws Exception {
    Path path = scratch.resolve("db");
    try (TestDatabase db = Directories.open(path, 2);
        ExecutorService thread = Executors.newSingleThreadExecutor()) {
      db.run(
          "CREATE TABLE a AS %s; CREATE TABLE b AS SELECT 1::bigint AS first"
              .formatted(Workload.series(1, 30_000)));
      AtomicBoolean isDone = new AtomicBoolean();
      Future<?> writes =
          thread.submit(
              () -> {
                TestDatabase writer = new TestDatabase(db.database);
                for (int round = 0; round < 2000 && !isDone.get(); round++) {
                  writer.run(
                      "BEGIN; UPDATE a SET i = i + 1; UPDATE b SET first = first + 1; COMMIT");
                }
              });
      try {
        for (int round = 0; round < 6; round++) {
          Path copy = scratch.resolve("copy" + round);
          db.run("BACKUP TO '%s'".formatted(copy));
          Directories.assertSound(copy);
          try (TestDatabase restored = Directories.open(copy)) {
            assertThat(
                    restored.rows("SELECT count(*), min(i) - (TABLE b), max(i) - (TABLE b) FROM a"))
                .containsExactly("30000|0|29999");
          }
        }
      } finally {
        isDone.set(true);
      }
      writes.get();
      assertThat(db.failure("BACKUP TO '%s'".formatted(scratch.resolve("copy0"))).state())
          .isEqualTo(SqlState.DUPLICATE_FILE);
      assertThat(db.failure("BACKUP TO '%s'".formatted(path.resolve("inner"))).state())
          .isEqualTo(SqlState.INVALID_PARAMETER_VALUE);
    }
  }

  @Test
  void aDirectoryWithOtherFilesIsLeftAlone() throws IOException {
    Path notes = Files.writeString(scratch.resolve("notes.txt"), "mine");
    assertThat(Directories.failure(() -> Directories.open(scratch)).state())
        .isEqualTo(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE);
    assertThat(Directories.failure(() -> Directories.open(notes)).state())
        .isEqualTo(SqlState.WRONG_OBJECT_TYPE);
    assertThat(Directories.files(scratch)).containsExactly(notes);
  }

  @Test
  @org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.LINUX)
  void theLastConnectionReleasesThreadsMappingsAndFiles() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (var first =
            DriverManager.getConnection("jdbc:sluice:" + scratch + "?nodes=2&work_mem=256kB");
        var second = DriverManager.getConnection("jdbc:sluice:" + scratch.resolve("."))) {
      second.createStatement().execute("CREATE TABLE t AS " + Workload.series(1, 300_000));
      assertThat(first.createStatement().executeQuery("SELECT * FROM t ORDER BY h").next())
          .isTrue();
      assertThat(heldFiles())
          .anyMatch(line -> line.contains("/temp/"))
          .anyMatch(line -> line.contains("/segments/"));
    }
    assertThat(heldFiles()).isEmpty();
    Directories.assertSound(scratch);
    Directories.await(
        "its threads end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(each -> each.getName().startsWith("sluice") && !before.contains(each)));
  }

  /// What this process has mapped or open in the directory.
  private List<String> heldFiles() throws IOException {
    List<String> held = new ArrayList<>(Files.readAllLines(Path.of("/proc/self/maps")));
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      try {
        held.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException _) {
        // It was the listing's own.
      }
    }
    return held.stream().filter(line -> line.contains(scratch.toString())).toList();
  }
}
