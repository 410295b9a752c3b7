package io.sluice.engine.directory;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.disk.SegmentFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/// A database that is kept whole in one directory.
public interface Directory extends Home {
  /// The absolute path without links, whether or not all of it exists yet.
  static Path resolve(String name) {
    try {
      if (name.isEmpty()) {
        throw new InvalidPathException(name, "it is empty");
      }
      Path path = Path.of(name).toAbsolutePath();
      Path existing = path;
      while (existing.getParent() != null && !Files.exists(existing)) {
        existing = existing.getParent();
      }
      return existing.toRealPath().resolve(existing.relativize(path)).normalize();
    } catch (InvalidPathException invalid) {
      throw new SluiceException(
          SqlState.INVALID_NAME,
          "\"%s\" cannot name a directory: %s".formatted(name, invalid.getReason()));
    } catch (IOException failure) {
      throw FileErrors.coded("open", name, failure);
    }
  }

  Path path();

  int nodeCount();

  SegmentFolder folder();

  @Override
  default void backUp(String target, Runnable checkCancelled) {
    Backup.copy(this, target, checkCancelled);
  }
}
