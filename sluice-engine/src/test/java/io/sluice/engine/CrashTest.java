package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Cuts the power before each change to the directory, and fails each change in turn.
@Timeout(value = 60, unit = TimeUnit.MINUTES) // For the longer runs.
class CrashTest {
  private static final String FULL = "No space left on device";
  private static final String BROKEN = "Input/output error";

  /// How many ways of tearing are tried at each point.
  private static final int TEARS = Integer.getInteger("sluice.tears", 1);

  private final Random random = new Random(Long.getLong("sluice.random.seed", 6));
  private final List<AssertionError> faults = new CopyOnWriteArrayList<>();
  private final Set<String> calls = ConcurrentHashMap.newKeySet();
  private final Path scratch;
  private final Path path;
  private final FragileDevice device;

  /// What a crash may leave now.
  private volatile List<Workload.State> allowed = List.of(Workload.EMPTY);

  CrashTest(@TempDir Path scratch) throws IOException {
    this.scratch = scratch;
    Path root = Files.createDirectory(scratch.resolve("root"));
    path = root.resolve("db");
    device = new FragileDevice(root);
  }

  @Test
  void aCrashAtAnyPointLeavesTheAcknowledgedCommitsAndNothingElse() {
    device.setHook(
        (call, file) -> {
          calls.add(call + " " + file.getFileName().toString().replaceAll("^[0-9a-f]{16}", ""));
          try {
            assertCrashesAreHarmless();
          } catch (AssertionError | RuntimeException fault) {
            faults.add(new AssertionError("before " + call + " of " + file, fault));
          }
        });
    // The second opening recovers, and the third splits shards.
    int done = 0;
    for (int[] part : new int[][] {{1, 4}, {1, 9}, {2, Workload.STEPS.size()}}) {
      try (TestDatabase db = open(part[0])) {
        for (; done < part[1]; done++) {
          Workload.Step step = Workload.STEPS.get(done);
          Workload.State after = step.effect().apply(allowed.getFirst());
          allowed = List.of(allowed.getFirst(), after);
          step.run(db);
          allowed = List.of(after);
          assertCrashesAreHarmless();
        }
      }
    }
    if (!faults.isEmpty()) {
      throw faults.getFirst();
    }
    assertThat(calls)
        .contains(
            "write .segment",
            "sync .segment",
            "sync segments",
            "delete .segment",
            "write sluice.manifest",
            "sync sluice.manifest",
            "rename sluice.manifest.new",
            "sync db");
  }

  /// @param lasts whether all later calls fail too, until the statement has ended
  @ParameterizedTest
  @CsvSource({"false, " + BROKEN, "true, " + BROKEN, "true, " + FULL})
  void aFailureAtAnyPointFailsTheStatementAndLosesNothing(boolean lasts, String reason) {
    int failureCount = 0;
    try (TestDatabase db = openDespiteFailures(1, lasts, reason)) {
      for (Workload.Step step : Workload.STEPS) {
        Workload.State before = allowed.getFirst();
        Workload.State after = step.effect().apply(before);
        for (int call = 0; !succeeds(call, lasts, reason, () -> step.run(db), after); call++) {
          assertThat(Workload.read(db))
              .as("after call %d of %s", call, step.sql())
              .isEqualTo(before);
          assertCrashesAreHarmless();
          failureCount++;
        }
        allowed = List.of(after);
        assertThat(Workload.read(db)).isEqualTo(after);
        assertCrashesAreHarmless();
      }
    }
    assertThat(failureCount).isGreaterThan(2 * Workload.STEPS.size());
    try (TestDatabase db = openDespiteFailures(3, lasts, reason)) {
      assertThat(Workload.read(db)).isEqualTo(allowed.getFirst());
    }
    Directories.assertSound(path);
  }

  @Test
  void aCheckpointThatFailsAtAnyPointDisturbsNoCommit() {
    AtomicInteger callsLeft = new AtomicInteger();
    device.setHook(
        (call, _) -> {
          if (Thread.currentThread().getName().equals("sluice-checkpoint")
              && callsLeft.getAndDecrement() == 0) {
            calls.add(call);
            throw new IOException(BROKEN);
          }
        });
    for (int call = 0; call < 12; call++) {
      callsLeft.set(call);
      try (TestDatabase db = open(1)) {
        db.run("DROP TABLE IF EXISTS a; CREATE TABLE a (i bigint, h bigint)");
        int rowCount = 0;
        for (int left = 3; left > 0; left -= callsLeft.get() < 0 ? 1 : 0) {
          db.run("INSERT INTO a " + Workload.series(++rowCount, rowCount));
          assertThat(rowCount).isLessThan(20_000);
        }
        allowed = List.of(Workload.EMPTY.with("a", LongStream.rangeClosed(1, rowCount)));
        assertCrashesAreHarmless();
      }
    }
    assertThat(calls).contains("create", "write", "sync", "rename");
  }

  @Test
  void aBackupThatFailsIsNeverTakenForADatabase() throws IOException {
    Path copy = path.resolveSibling("copy");
    try (TestDatabase db =
        Directories.open(path, new WritableDirectory.Options(new Disk(device), 1, 1 << 20))) {
      db.run("CREATE TABLE a AS " + Workload.series(1, 30_000));
      int call = 0;
      for (;
          !succeeds(
              call, false, BROKEN, () -> db.run("BACKUP TO '%s'".formatted(copy)), Workload.EMPTY);
          call++) {
        assertThat(Directories.failure(() -> Directories.openReadOnly(copy)).state())
            .isEqualTo(SqlState.UNDEFINED_FILE);
      }
      assertThat(call).isGreaterThan(10);
      device.crashInto(scratch.resolve("remains"), FragileDevice.Crash.DROP_ALL, random);
    }
    try (TestDatabase db = Directories.open(scratch.resolve("remains/copy"))) {
      assertThat(Workload.read(db))
          .isEqualTo(Workload.EMPTY.with("a", LongStream.rangeClosed(1, 30_000)));
    }
  }

  @Test
  void aFullDiskHasRoomToDropATable() {
    try (TestDatabase db =
        Directories.open(path, new WritableDirectory.Options(new Disk(device), 1, 1 << 20))) {
      db.run("CREATE TABLE a AS " + Workload.series(1, 30_000));
      device.refuseGrowth(FULL);
      assertThat(db.failure("INSERT INTO a TABLE a").state()).isEqualTo(SqlState.DISK_FULL);
      db.run("DROP TABLE a");
      assertThat(Directories.segmentFiles(path)).isEmpty();
      assertCrashesAreHarmless();
    }
  }

  /// Checkpoints come as often as they can.
  private TestDatabase open(int nodeCount) {
    return Directories.open(path, new WritableDirectory.Options(new Disk(device), nodeCount, 0));
  }

  private TestDatabase openDespiteFailures(int nodeCount, boolean lasts, String reason) {
    List<TestDatabase> opened = new ArrayList<>();
    for (int call = 0;
        !succeeds(call, lasts, reason, () -> opened.add(open(nodeCount)), allowed.getFirst());
        call++) {
      assertCrashesAreHarmless();
    }
    return opened.getFirst();
  }

  /// Runs the action with one of its calls failing, if it makes that many.
  private boolean succeeds(
      int failingCall, boolean lasts, String reason, Runnable action, Workload.State after) {
    AtomicInteger count = new AtomicInteger();
    device.setHook(
        (_, _) -> {
          int call = count.getAndIncrement();
          if (call == failingCall || (lasts && call > failingCall)) {
            throw new IOException(reason);
          }
        });
    try {
      action.run();
      return true;
    } catch (SluiceException failure) {
      assertThat(failure.getMessage()).contains(reason, scratch.toString());
      if (lasts && failure.state() == SqlState.TRANSACTION_RESOLUTION_UNKNOWN) {
        allowed = List.of(allowed.getFirst(), after);
      } else {
        assertThat(failure.state())
            .isEqualTo(reason.equals(FULL) ? SqlState.DISK_FULL : SqlState.IO_ERROR);
      }
      return false;
    } finally {
      device.setHook((_, _) -> {});
    }
  }

  private void assertCrashesAreHarmless() {
    synchronized (device) {
      assertCrashIsHarmless(FragileDevice.Crash.DROP_ALL);
      assertCrashIsHarmless(FragileDevice.Crash.KEEP_ALL);
      for (int tear = 0; tear < TEARS; tear++) {
        assertCrashIsHarmless(FragileDevice.Crash.TEAR);
      }
    }
  }

  private void assertCrashIsHarmless(FragileDevice.Crash crash) {
    List<Workload.State> expected = allowed;
    Path remains = scratch.resolve("remains");
    try {
      try {
        device.crashInto(remains, crash, random);
        try (TestDatabase db = Directories.open(remains.resolve("db"))) {
          assertThat(Workload.read(db)).as("after %s", crash).isIn(expected);
        }
        Directories.assertSound(remains.resolve("db"));
      } finally {
        Directories.delete(remains);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
