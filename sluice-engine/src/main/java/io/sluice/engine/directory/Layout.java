package io.sluice.engine.directory;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// The names in a database's directory.
public record Layout(Path root) {
  /// What a directory may hold and still count as empty: what a crash leaves before the first
  /// manifest is in place, and what the root of a file system has.
  private static final Set<String> IGNORED =
      Set.of("sluice.lock", "sluice.manifest.new", "lost+found");

  Path manifest() {
    return root.resolve("sluice.manifest");
  }

  /// A manifest that is being written.
  Path draft() {
    return root.resolve("sluice.manifest.new");
  }

  Path lock() {
    return root.resolve("sluice.lock");
  }

  /// Read-only media may lack the lock file. They have no writer to tell, so any file will do.
  Path lockOfReaders() {
    return Files.exists(lock()) || Files.isWritable(root) ? lock() : manifest();
  }

  /// It is created after the manifest, so that the loss of that does not look like a new database.
  Path segments() {
    return root.resolve("segments");
  }

  Path temp() {
    return root.resolve("temp");
  }

  /// Creates the folders that are missing, and removes a crash's draft and temporary files.
  void tidy(Disk disk) {
    Stream.of(segments(), temp()).filter(Files::notExists).forEach(disk::createDirectory);
    // Even if they were there, a writer that was killed may have left them only in the cache.
    disk.syncDirectory(root);
    disk.delete(draft());
    entries(temp()).stream().filter(Files::isRegularFile).forEach(disk::delete);
  }

  /// False if the directory is missing or empty. Raises an error if it holds anything but a
  /// database of a known format, and changes nothing.
  boolean hasDatabase() {
    if (isVacant()) {
      return false;
    }
    if (!Files.isDirectory(root)) {
      throw new SluiceException(
              SqlState.WRONG_OBJECT_TYPE,
              "\"%s\" is not the directory of a database".formatted(root))
          .hint(
              "A file is read by a query, as in SELECT * FROM 'sales.csv'. The shell runs a script with -f.");
    }
    if (Files.notExists(manifest())) {
      throw Files.exists(lock()) || Files.exists(segments())
          ? Disk.damaged(manifest(), "it is missing")
          : new SluiceException(
                  SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                  "directory \"%s\" is not empty, and holds no Sluice database".formatted(root))
              .hint("A new database needs an empty directory, or the name of one to create.");
    }
    try (ManifestReader reader = new ManifestReader(manifest())) {
      reader.requireKnownFormat();
    }
    return true;
  }

  void requireDatabase() {
    if (!hasDatabase()) {
      throw new SluiceException(
          SqlState.UNDEFINED_FILE, "there is no database in \"%s\"".formatted(root));
    }
  }

  /// Whether a database can be created here.
  boolean isVacant() {
    if (!Files.isDirectory(root)) {
      return !Files.exists(root);
    }
    return entries(root).stream()
        .allMatch(entry -> IGNORED.contains(entry.getFileName().toString()));
  }

  private static List<Path> entries(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    } catch (IOException failure) {
      throw FileErrors.reading(directory.toString(), failure);
    }
  }

  /// Creates a directory and those above it, durably, unless it is there.
  public static void createDirectories(Disk disk, Path directory) {
    Path parent = directory.toAbsolutePath().getParent();
    if (parent == null) {
      return;
    }
    if (Files.isDirectory(directory)) {
      // An earlier attempt may have ended just after it made this one.
      if (Files.isReadable(parent) && Files.isWritable(parent)) {
        disk.syncDirectory(parent);
      }
      return;
    }
    createDirectories(disk, parent);
    try {
      disk.createDirectory(directory);
    } catch (SluiceException failure) {
      // Another process may have been first.
      if (failure.state() != SqlState.DUPLICATE_FILE || !Files.isDirectory(directory)) {
        throw failure;
      }
    }
    disk.syncDirectory(parent);
  }
}
