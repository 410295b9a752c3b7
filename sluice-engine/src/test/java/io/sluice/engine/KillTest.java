package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.storage.disk.Disk;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Kills a real process while it commits, and reads its directory from this one meanwhile.
class KillTest {
  private static final int ROUNDS = Integer.getInteger("sluice.kills", 3);
  private static final int WRITERS = 4;
  private static final int BULK_ROWS = 12_000;

  /// Each writer numbers its transactions. One adds its number to the writer's ledger and takes it
  /// from the writer's balance, and every eighth replaces the writer's large table too.
  static final class Load {
    static void main(String[] arguments) throws IOException {
      var options =
          new WritableDirectory.Options(Disk.REAL, Integer.valueOf(arguments[1]), 1 << 12);
      Database database = Directories.open(Path.of(arguments[0]), options).database;
      for (int writer = 0; writer < WRITERS; writer++) {
        int id = writer;
        Thread.ofPlatform()
            .uncaughtExceptionHandler((_, failure) -> IO.println(failure.toString()))
            .start(() -> write(new TestDatabase(database), id));
      }
      // It must not outlive a test that dies.
      var _ = System.in.read();
      Runtime.getRuntime().halt(1);
    }

    private static void write(TestDatabase db, int writer) {
      long first = db.longs("SELECT count(*) + 1 FROM ledger WHERE writer = " + writer)[0];
      for (long number = first; ; number++) {
        db.run(
            "BEGIN; INSERT INTO ledger VALUES (%d, %d); UPDATE balance%d SET amount = amount - %d"
                .formatted(writer, number, writer, number));
        if (number % 8 == 0) {
          db.run(
              "DROP TABLE bulk%d; CREATE TABLE bulk%d AS %s"
                  .formatted(writer, writer, bulk(number)));
        }
        db.run("COMMIT");
        IO.println(writer + " " + number);
      }
    }
  }

  @Test
  @Timeout(value = 60, unit = TimeUnit.MINUTES)
  void everyAcknowledgedCommitSurvives(@TempDir Path path) throws Exception {
    try (TestDatabase db = Directories.open(path)) {
      db.run("CREATE TABLE ledger (writer int, number bigint) DISTRIBUTE BY HASH (number)");
      for (int writer = 0; writer < WRITERS; writer++) {
        db.run(
            "CREATE TABLE balance%d AS SELECT 0::bigint AS amount; CREATE TABLE bulk%d AS %s"
                .formatted(writer, writer, bulk(0)));
      }
    }
    Random random = new Random(9);
    long[] acknowledged = new long[WRITERS];
    for (int round = 0; round < ROUNDS; round++) {
      Process load = Directories.start(Load.class, path, 1 + round / 2 % 3);
      try (BufferedReader lines = load.inputReader()) {
        if (round % 10 == 9) {
          // While it starts, recovers or splits shards.
          Thread.sleep(random.nextInt(1500));
        } else {
          watch(load, lines, path, acknowledged, random);
        }
        // Unlike the process's own method, this leaves its output to be read.
        load.toHandle().destroyForcibly();
        load.waitFor();
        lines.lines().forEach(line -> note(line, acknowledged));
      } finally {
        load.destroyForcibly();
      }
      // Every other recovery is left to the next victim.
      try (TestDatabase db =
          round % 2 == 0 ? Directories.open(path) : Directories.openReadOnly(path)) {
        long[] found = requireWhole(db);
        for (int writer = 0; writer < WRITERS; writer++) {
          assertThat(found[writer])
              .as("round %d", round)
              .isBetween(acknowledged[writer], acknowledged[writer] + 1);
        }
        System.arraycopy(found, 0, acknowledged, 0, WRITERS);
      }
      if (round % 2 == 0) {
        Directories.assertSound(path);
      }
    }
    assertThat(Arrays.stream(acknowledged).sum()).isGreaterThan(ROUNDS * 10L);
  }

  private static void watch(
      Process load, BufferedReader lines, Path path, long[] acknowledged, Random random)
      throws IOException {
    note(lines.readLine(), acknowledged);
    SluiceException.Report refusal = Directories.failure(() -> Directories.open(path));
    assertThat(refusal.state()).isEqualTo(SqlState.OBJECT_IN_USE);
    assertThat(refusal.message()).contains("process " + load.pid() + " on host ");
    try (TestDatabase reader = Directories.openReadOnly(path)) {
      for (int left = 20 + random.nextInt(60); left > 0; left--) {
        note(lines.readLine(), acknowledged);
        if (left % 20 == 0) {
          long[] seen = requireWhole(reader);
          IntStream.range(0, WRITERS)
              .forEach(
                  writer -> assertThat(seen[writer]).isGreaterThanOrEqualTo(acknowledged[writer]));
        }
      }
    }
  }

  private static void note(String line, long[] acknowledged) {
    assertThat(line).matches("\\d \\d+");
    int writer = line.charAt(0) - '0';
    acknowledged[writer] = Long.parseLong(line.substring(2));
  }

  /// Returns how many transactions of each writer there are.
  private static long[] requireWhole(TestDatabase db) {
    long[] counts = new long[WRITERS];
    db.run("BEGIN");
    for (int writer = 0; writer < WRITERS; writer++) {
      long[] numbers =
          db.longs("SELECT number FROM ledger WHERE writer = %d ORDER BY 1".formatted(writer));
      long count = numbers.length;
      TestDatabase.assertSame(numbers, LongStream.rangeClosed(1, count));
      assertThat(db.longs("SELECT amount FROM balance" + writer))
          .containsExactly(-count * (count + 1) / 2);
      long first = count / 8 * 8;
      TestDatabase.assertSame(
          db.longs("SELECT i FROM bulk%d WHERE h = hash(i)".formatted(writer)),
          LongStream.range(first, first + BULK_ROWS));
      counts[writer] = count;
    }
    db.run("COMMIT");
    return counts;
  }

  private static String bulk(long first) {
    return Workload.series(first, first + BULK_ROWS - 1);
  }
}
