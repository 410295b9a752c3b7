package io.sluice.cluster.process;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.Layout;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/// The directory of one process, which no other may use while this is open.
public final class ProcessFolder implements AutoCloseable {
  private final Path path;
  private final FileChannel lock;

  private ProcessFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /// Creates it if need be. One that has been used for anything else is refused, since a process
  /// deletes what it does not know.
  ///
  /// @param role the command whose directory it is
  public static ProcessFolder open(Path path, String role) {
    Path marker = markerIn(path, role);
    try {
      Layout.createDirectories(Disk.REAL, path);
      if (Files.notExists(marker)
          && entries(path).stream().anyMatch(each -> !each.endsWith("lost+found"))) {
        throw new SluiceException(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "directory \"%s\" is not empty, and is not that of a %s".formatted(path, role))
            .hint("Name a new directory. --from copies a database into a new cluster.");
      }
      FileChannel lock =
          FileChannel.open(marker, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw new SluiceException(
            SqlState.OBJECT_IN_USE,
            "directory \"%s\" is in use by another process".formatted(path));
      }
      Disk.REAL.syncDirectory(path);
      return new ProcessFolder(path, lock);
    } catch (IOException failure) {
      throw FileErrors.coded("open", path.toString(), failure);
    }
  }

  /// Whether another process has it open.
  public static boolean isInUse(Path path, String role) {
    try (FileChannel lock = FileChannel.open(markerIn(path, role), StandardOpenOption.READ)) {
      return lock.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (NoSuchFileException _) {
      return false;
    } catch (IOException failure) {
      throw FileErrors.reading(path.toString(), failure);
    }
  }

  public static List<Path> entries(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    } catch (IOException failure) {
      throw FileErrors.reading(directory.toString(), failure);
    }
  }

  /// With all that is in it, if it is there.
  public static void delete(Path tree) {
    if (Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS)) {
      entries(tree).forEach(ProcessFolder::delete);
    }
    Disk.REAL.delete(tree);
  }

  public Path resolve(String name) {
    return path.resolve(name);
  }

  /// Creates it if need be.
  public Path folder(String name) {
    Layout.createDirectories(Disk.REAL, resolve(name));
    return resolve(name);
  }

  /// Without what an earlier process has left in it.
  Path cleanTemp() {
    Path temp = folder("temp");
    entries(temp).forEach(ProcessFolder::delete);
    return temp;
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException failure) {
      throw FileErrors.coded("close", path.toString(), failure);
    }
  }

  private static Path markerIn(Path path, String role) {
    return path.resolve(role + ".lock");
  }
}
