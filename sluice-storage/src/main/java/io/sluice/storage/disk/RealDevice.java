package io.sluice.storage.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/// The file system. An interrupt closes a [FileChannel], and would hide the outcome of a sync that
/// other threads wait for. So syncs use an [AsynchronousFileChannel], whose `force` runs on the
/// calling thread and ignores interrupts, and a write that meets one is made again.
final class RealDevice implements Device {
  /// Windows cannot open a directory, and its file systems log their names.
  private static final boolean SYNCS_DIRECTORIES =
      !System.getProperty("os.name", "").startsWith("Windows");

  @Override
  public Handle create(Path file) throws IOException {
    return open(Files.createFile(file));
  }

  @Override
  public Handle open(Path file) throws IOException {
    return new RealHandle(file);
  }

  @Override
  public void createDirectory(Path directory) throws IOException {
    Files.createDirectory(directory);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
  }

  @Override
  public void syncDirectory(Path directory) throws IOException {
    if (SYNCS_DIRECTORIES) {
      try (var channel = AsynchronousFileChannel.open(directory, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }

  private static final class RealHandle implements Handle {
    private final Path file;
    private final AsynchronousFileChannel uninterruptible;
    private @Nullable FileChannel writer;

    RealHandle(Path file) throws IOException {
      this.file = file;
      uninterruptible = AsynchronousFileChannel.open(file, StandardOpenOption.WRITE);
    }

    @Override
    public void write(long position, ByteBuffer bytes) throws IOException {
      boolean wasInterrupted = false;
      try {
        for (int done = 0; done < bytes.remaining(); ) {
          wasInterrupted |= Thread.interrupted();
          if (writer == null) {
            writer = FileChannel.open(file, StandardOpenOption.WRITE);
          }
          try {
            ByteBuffer rest = bytes.slice(bytes.position() + done, bytes.remaining() - done);
            done += writer.write(rest, position + done);
          } catch (ClosedByInterruptException _) {
            writer = null;
          }
        }
      } finally {
        if (wasInterrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }

    @Override
    public void truncate(long length) throws IOException {
      uninterruptible.truncate(length);
    }

    @Override
    public void sync() throws IOException {
      uninterruptible.force(false);
    }

    @Override
    public void close() throws IOException {
      try (uninterruptible) {
        if (writer != null) {
          writer.close();
        }
      }
    }
  }
}
