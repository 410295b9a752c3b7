package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.DirectoryCheck;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Damages a directory's files. The answers must stay right, or an error must name the file.
@Timeout(value = 60, unit = TimeUnit.MINUTES) // For the longer runs.
class DamageTest {
  private static final int FLIPS = Integer.getInteger("sluice.flips", 40);
  private static final int MARK_BYTES = 8192;

  private @TempDir Path scratch;
  private Workload.State state = Workload.EMPTY;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFlippedBitIsReportedOrHarmless(boolean isClosed) throws IOException {
    Path original = build(isClosed);
    Random random = new Random(1);
    assertThat(Directories.segmentFiles(original)).isNotEmpty();
    int refusals = 0;
    for (Path file : Directories.files(original)) {
      for (long position : positions(usedBytes(file), random)) {
        Path path = copyOf(original);
        Path victim = path.resolve(original.relativize(file).toString());
        byte[] bytes = Files.readAllBytes(victim);
        bytes[(int) position] ^= (byte) (1 << random.nextInt(8));
        Files.write(victim, bytes);
        List<String> found = findings(path);
        if (isClosed) {
          assertThat(found)
              .as("byte %d of %s", position, file)
              .singleElement()
              .asString()
              .contains(victim.toString());
        }
        if (isRefused(path, victim)) {
          assertThat(found).isNotEmpty();
          refusals++;
        }
      }
    }
    assertThat(refusals).isGreaterThan(FLIPS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMissingOrShortFileIsNamed(boolean isClosed) throws IOException {
    Path original = build(isClosed);
    for (Path file : Directories.files(original)) {
      long size = Files.size(file);
      for (long length :
          size == 0 || file.endsWith("sluice.lock")
              ? new long[0]
              : new long[] {-1, 0, 100, 2 * MARK_BYTES, size - 1}) {
        Path path = copyOf(original);
        Path victim = path.resolve(original.relativize(file).toString());
        if (length < 0) {
          Files.delete(victim);
        } else {
          Files.write(victim, Arrays.copyOf(Files.readAllBytes(victim), (int) length));
        }
        // After a crash, the end of the manifest is spare, or has a copy.
        assertThat(isRefused(path, victim) || (!isClosed && length == size - 1))
            .as("%s cut to %d", file, length)
            .isTrue();
      }
    }
  }

  @Test
  void aFileInAnothersPlaceIsNamed() throws IOException {
    Path path = build(true);
    List<Path> files = Directories.segmentFiles(path);
    Files.copy(files.getFirst(), files.getLast(), StandardCopyOption.REPLACE_EXISTING);
    assertThat(isRefused(path, files.getLast())).isTrue();
  }

  @Test
  void aNewerFormatIsRefusedAndLeftAlone() throws IOException {
    Path manifest = build(true).resolve("sluice.manifest");
    byte[] bytes = Files.readAllBytes(manifest);
    bytes[8] = 2;
    Files.write(manifest, bytes);
    SluiceException.Report refusal =
        Directories.failure(() -> Directories.open(manifest.getParent()));
    assertThat(refusal.state()).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
    assertThat(refusal.message()).contains(manifest.toString(), "format version 2");
    assertThat(manifest).hasBinaryContent(bytes);
  }

  @Test
  void openingReadsNoSegmentFile() throws IOException {
    Path path = build(true);
    for (Path file : Directories.segmentFiles(path)) {
      Files.write(file, new byte[0]);
    }
    try (TestDatabase db = Directories.open(path)) {
      assertThat(db.rows("SELECT i FROM v")).containsExactly("7");
      assertThat(db.failure("SELECT sum(h) FROM s.c").state()).isEqualTo(SqlState.DATA_CORRUPTED);
    }
  }

  /// @param isClosed false for what a crash leaves just after a commit
  private Path build(boolean isClosed) throws IOException {
    Path root = Files.createDirectory(scratch.resolve("root"));
    FragileDevice device = new FragileDevice(root);
    try (TestDatabase db =
        Directories.open(
            root.resolve("db"), new WritableDirectory.Options(new Disk(device), 1, 1 << 20))) {
      for (Workload.Step step : Workload.STEPS.subList(0, 10)) {
        step.run(db);
        state = step.effect().apply(state);
      }
      device.crashInto(scratch.resolve("crashed"), FragileDevice.Crash.KEEP_ALL, new Random(0));
    }
    return isClosed ? root.resolve("db") : scratch.resolve("crashed/db");
  }

  private Path copyOf(Path original) throws IOException {
    Path copy = scratch.resolve("copy");
    if (Files.exists(copy)) {
      Directories.delete(copy);
    }
    Directories.copy(original, copy);
    return copy;
  }

  /// Without the spare zeros that a crash leaves after the manifest's records.
  private static long usedBytes(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int end = bytes.length;
    while (file.endsWith("sluice.manifest") && bytes[end - 1] == 0) {
      end--;
    }
    return end;
  }

  /// Anywhere, and more often where files describe themselves.
  private static long[] positions(long size, Random random) {
    LongStream ends =
        LongStream.range(0, FLIPS / 4)
            .flatMap(
                _ ->
                    LongStream.of(
                        random.nextInt(80),
                        MARK_BYTES + random.nextInt(80),
                        size - 1 - random.nextInt(200)));
    return size == 0
        ? new long[0]
        : LongStream.concat(ends, random.longs(FLIPS, 0, size))
            .filter(each -> each >= 0 && each < size)
            .toArray();
  }

  private static List<String> findings(Path path) {
    try {
      return DirectoryCheck.of(path).damage().stream().map(SluiceException::getMessage).toList();
    } catch (SluiceException unknownFormat) {
      return List.of(unknownFormat.getMessage());
    }
  }

  private boolean isRefused(Path path, Path victim) {
    try (TestDatabase db = Directories.open(path)) {
      assertThat(Workload.read(db)).isEqualTo(state);
      return false;
    } catch (SluiceException failure) {
      assertThat(failure.state()).isIn(SqlState.DATA_CORRUPTED, SqlState.FEATURE_NOT_SUPPORTED);
      assertThat(failure.getMessage()).contains(victim.toString());
      return true;
    }
  }
}
