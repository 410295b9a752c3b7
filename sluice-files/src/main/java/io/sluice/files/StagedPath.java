package io.sluice.files;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;
import java.util.stream.Stream;

/// A file or folder that is written under a hidden name beside its target, and renamed when whole.
final class StagedPath {
  private final String name;
  private final Path target;
  private final Path temporary;
  private boolean isCommitted;

  private StagedPath(String name, boolean isFolder) {
    this.name = name;
    Path given = FilePatterns.toPath(name);
    try {
      boolean exists = Files.exists(given);
      target =
          Files.isRegularFile(given) || Files.isDirectory(given)
              ? given.toRealPath()
              : given.toAbsolutePath();
      temporary = target.resolveSibling(".sluice-" + UUID.randomUUID() + ".tmp");
      if (exists) {
        requireReplaceable(isFolder);
      }
      if (isFolder) {
        Files.createDirectory(temporary);
      } else {
        Files.createFile(temporary);
      }
      if (exists) {
        inheritPermissions();
      }
    } catch (IOException failure) {
      throw FileErrors.writing(name, failure);
    }
  }

  static StagedPath file(String name) {
    return new StagedPath(name, false);
  }

  static StagedPath folder(String name) {
    return new StagedPath(name, true);
  }

  Path temporary() {
    return temporary;
  }

  void commit() {
    try {
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
      isCommitted = true;
    } catch (IOException failure) {
      throw FileErrors.writing(name, failure);
    }
  }

  /// Removes whatever was not committed.
  void discard() {
    if (isCommitted) {
      return;
    }
    try (Stream<Path> paths = Files.walk(temporary)) {
      for (Path path : paths.toList().reversed()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException | UncheckedIOException _) {
      // The statement has failed already, and its own error says more.
    }
  }

  private void requireReplaceable(boolean isFolder) throws IOException {
    if (isFolder ? !Files.isDirectory(target) : !Files.isRegularFile(target)) {
      throw new SluiceException(
          SqlState.WRONG_OBJECT_TYPE,
          "\"%s\" is not a %s".formatted(name, isFolder ? "directory" : "regular file"));
    }
    if (!Files.isWritable(target)) {
      throw new AccessDeniedException(name);
    }
    if (isFolder) {
      try (Stream<Path> entries = Files.list(target)) {
        if (entries.findAny().isPresent()) {
          throw new SluiceException(
                  SqlState.DUPLICATE_FILE, "directory \"" + name + "\" is not empty")
              .hint("PARTITION_BY needs a new or empty directory.");
        }
      }
    }
  }

  /// What replaces a private file is private too, from its first byte.
  private void inheritPermissions() throws IOException {
    try {
      var older = Files.getFileAttributeView(target, PosixFileAttributeView.class);
      if (older != null) {
        Files.setPosixFilePermissions(temporary, older.readAttributes().permissions());
      }
    } catch (IOException failure) {
      discard();
      throw failure;
    }
  }
}
