package io.sluice.files.format;

import io.sluice.data.error.FileErrors;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/// A file that is open for reading by range. Thread-safe.
public final class InputFile implements AutoCloseable {
  /// The JDK copies through a native buffer as large as the request, and keeps it for the thread.
  static final int MAX_TRANSFER_BYTES = 256 << 10;

  private final String path;
  private final FileChannel channel;
  private final long size;

  public InputFile(String path) {
    this.path = path;
    try {
      size = Files.size(Path.of(path));
      channel = FileChannel.open(Path.of(path));
    } catch (IOException failure) {
      throw FileErrors.reading(path, failure);
    }
  }

  public String path() {
    return path;
  }

  public long size() {
    return size;
  }

  public void read(long position, byte[] bytes, int offset, int length) {
    try {
      for (int done = 0; done < length; ) {
        int wanted = Math.min(length - done, MAX_TRANSFER_BYTES);
        int count = channel.read(ByteBuffer.wrap(bytes, offset + done, wanted), position + done);
        if (count < 0) {
          throw new EOFException("the file became shorter while it was read");
        }
        done += count;
      }
    } catch (IOException failure) {
      throw FileErrors.reading(path, failure);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException failure) {
      throw FileErrors.reading(path, failure);
    }
  }
}
