package io.sluice.storage.disk;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/// Changes files, with errors that name them: 53100 for a full disk, and 58030 for a failure that
/// has no code of its own. An interrupt disturbs no call, and stays pending. Thread-safe.
public final class Disk {
  public static final Disk REAL = new Disk(Device.REAL);

  private static final int COPY_BYTES = 1 << 18;

  private interface Action {
    void run() throws IOException;
  }

  /// A file that is open for writing, by one thread at a time. Closing does not sync it.
  public static final class File implements AutoCloseable {
    private final Path path;
    private final Device.Handle handle;

    private File(Path path, Device.Handle handle) {
      this.path = path;
      this.handle = handle;
    }

    /// Writes all the remaining bytes, and leaves the buffer's position as it is.
    public void write(long position, ByteBuffer bytes) {
      run("write", path, () -> handle.write(position, bytes.slice()));
    }

    public void truncate(long length) {
      run("truncate", path, () -> handle.truncate(length));
    }

    /// Makes its bytes and length durable. A new file's name needs [Disk#syncDirectory] too.
    public void sync() {
      run("sync", path, handle::sync);
    }

    @Override
    public void close() {
      run("close", path, handle::close);
    }
  }

  private final Device device;

  public Disk(Device device) {
    this.device = device;
  }

  /// The XX001 for a file whose bytes are not those that were written.
  public static SluiceException damaged(Path file, String symptom) {
    return new SluiceException(
            SqlState.DATA_CORRUPTED, "file \"%s\" is damaged: %s".formatted(file, symptom))
        .hint("Run \"sluice check\" on the directory, and restore it from a backup.");
  }

  /// The error for a file of the database that cannot be read. A missing one is damage.
  public static SluiceException unreadable(Path file, IOException failure) {
    return failure instanceof NoSuchFileException
        ? damaged(file, "it is missing").causedBy(failure)
        : FileErrors.reading(file.toString(), failure);
  }

  /// Fails if the file exists.
  public File create(Path file) {
    try {
      return new File(file, device.create(file));
    } catch (IOException failure) {
      throw FileErrors.coded("create", file.toString(), failure);
    }
  }

  public File open(Path file) {
    try {
      return new File(file, device.open(file));
    } catch (IOException failure) {
      throw FileErrors.coded("open", file.toString(), failure);
    }
  }

  /// Fails if the target exists. It syncs the copy's bytes, but not its name.
  public void copy(Path from, Path to) {
    try (InputStream in = Files.newInputStream(from);
        File out = create(to)) {
      byte[] buffer = new byte[COPY_BYTES];
      long position = 0;
      for (int count; (count = in.read(buffer)) >= 0; position += count) {
        out.write(position, ByteBuffer.wrap(buffer, 0, count));
      }
      out.sync();
    } catch (IOException failure) {
      throw unreadable(from, failure);
    }
  }

  public void createDirectory(Path directory) {
    run("create", directory, () -> device.createDirectory(directory));
  }

  /// Replaces the target atomically.
  public void rename(Path from, Path to) {
    run("rename", from, () -> device.rename(from, to));
  }

  /// Does nothing if the file is missing.
  public void delete(Path file) {
    run("delete", file, () -> device.delete(file));
  }

  /// Makes the names in it durable.
  public void syncDirectory(Path directory) {
    run("sync", directory, () -> device.syncDirectory(directory));
  }

  private static void run(String verb, Path path, Action action) {
    try {
      action.run();
    } catch (IOException failure) {
      throw FileErrors.coded(verb, path.toString(), failure);
    }
  }
}
