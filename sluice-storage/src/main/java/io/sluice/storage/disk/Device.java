package io.sluice.storage.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/// The system calls that change files. A user of a database sees only [#REAL].
public interface Device {
  Device REAL = new RealDevice();

  /// A file that is open for writing, by one thread at a time.
  interface Handle extends Closeable {
    /// Writes all the remaining bytes.
    void write(long position, ByteBuffer bytes) throws IOException;

    void truncate(long length) throws IOException;

    /// Makes its bytes and length durable, but not its name.
    void sync() throws IOException;
  }

  /// Fails if the file exists.
  Handle create(Path file) throws IOException;

  Handle open(Path file) throws IOException;

  void createDirectory(Path directory) throws IOException;

  /// Replaces the target atomically.
  void rename(Path from, Path to) throws IOException;

  /// Does nothing if the file is missing.
  void delete(Path file) throws IOException;

  /// Makes the names in it durable.
  void syncDirectory(Path directory) throws IOException;
}
