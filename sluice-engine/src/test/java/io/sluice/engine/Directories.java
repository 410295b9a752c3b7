package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.directory.DirectoryCheck;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.engine.node.EncodingTransport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Opens databases in directories for tests, and looks at their files.
final class Directories {
  private Directories() {}

  /// With as many nodes as it has, and without waiting for the disk.
  static TestDatabase open(Path path) {
    return open(path, (Integer) null);
  }

  static TestDatabase open(Path path, @Nullable Integer nodeCount) {
    return open(path, new WritableDirectory.Options(FragileDevice.UNSYNCED, nodeCount, 1 << 20));
  }

  static TestDatabase open(Path path, WritableDirectory.Options options) {
    return new TestDatabase(
        new Database(
            WritableDirectory.open(path, options, Splitting::run), EncodingTransport::new));
  }

  static TestDatabase openReadOnly(Path path) {
    return new TestDatabase(Database.open(path, null, true));
  }

  static List<Path> files(Path directory) {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static List<Path> segmentFiles(Path database) {
    try (Stream<Path> all = Files.list(database.resolve("segments"))) {
      return all.sorted().toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from)) {
      Path target = to.resolve(from.relativize(file).toString());
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
  }

  static void delete(Path directory) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  /// Every checksum is right, and it has no file but the lock file and those that it needs.
  static void assertSound(Path path) {
    DirectoryCheck check = DirectoryCheck.of(path);
    assertThat(check.damage()).isEmpty();
    assertThat(files(path)).hasSize(check.fileCount() + 1);
  }

  static SluiceException.Report failure(Runnable action) {
    return catchThrowableOfType(SluiceException.class, action::run).report();
  }

  static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline).as(what).isNegative();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  /// Starts a class of the tests in a JVM of its own.
  static Process start(Class<?> main, Object... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dsluice.root=" + System.getProperty("sluice.root"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }
}
