package io.sluice.exchange.spool;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exchange.task.Caller;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/// One query's temporary files in a directory, under a quota. The system removes each file when it
/// is closed or the process dies.
public final class TempFiles implements SpoolFiles {
  private final Path directory;
  private final long quotaBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicLong totalBytes = new AtomicLong();

  public TempFiles(Path directory, long quotaBytes) {
    this.directory = directory;
    this.quotaBytes = quotaBytes;
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  /// All that has been written, to files that are gone too.
  public long totalBytes() {
    return totalBytes.get();
  }

  @Override
  public SpoolFile create() {
    try {
      Path path = Files.createTempFile(directory, "sluice-", ".spool");
      return new OpenFile(
          FileChannel.open(
              path,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE));
    } catch (IOException failure) {
      throw failed("create", directory, failure);
    }
  }

  public static void requireWithin(long usedBytes, long quotaBytes) {
    if (usedBytes > quotaBytes) {
      throw new SluiceException(
          SqlState.CONFIGURATION_LIMIT_EXCEEDED,
          "temporary file size exceeds temp_file_limit (%d bytes)".formatted(quotaBytes));
    }
  }

  public static SluiceException failed(String verb, Path directory, IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      // A client reads a spooled result on its own thread, which its application may interrupt.
      return Caller.cancelledBy(cause);
    }
    return FileErrors.coded(verb + " a temporary file in", directory.toString(), cause)
        .hint("SET temp_directory chooses another place.");
  }

  private final class OpenFile implements SpoolFile {
    private final FileChannel channel;
    private final AtomicLong writtenBytes = new AtomicLong();

    OpenFile(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
      writtenBytes.addAndGet(bytes.remaining());
      totalBytes.addAndGet(bytes.remaining());
      requireWithin(usedBytes.addAndGet(bytes.remaining()), quotaBytes);
      try {
        for (long next = position; bytes.hasRemaining(); ) {
          next += channel.write(bytes, next);
        }
      } catch (IOException failure) {
        throw failed("write", directory, failure);
      }
    }

    @Override
    public void read(long position, ByteBuffer bytes) {
      try {
        for (long next = position; bytes.hasRemaining(); ) {
          int count = channel.read(bytes, next);
          if (count < 0) {
            throw new EOFException("it is shorter than what was written");
          }
          next += count;
        }
      } catch (IOException failure) {
        throw failed("read", directory, failure);
      }
    }

    @Override
    public void delete() {
      usedBytes.addAndGet(-writtenBytes.get());
      try {
        channel.close();
      } catch (IOException _) {
        // Closing reports only writes that were lost, and nobody needs them any more.
      }
    }
  }
}
