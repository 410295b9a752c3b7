package io.sluice.files.format;

import io.sluice.data.error.FileErrors;
import io.sluice.data.vector.ByteBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/// A file or a stream that is open for appending.
public final class OutputFile implements AutoCloseable {
  private final String name;
  private final WritableByteChannel channel;
  private long size;

  /// Opens a file that exists.
  ///
  /// @param name what errors call the file
  public OutputFile(Path path, String name) {
    this.name = name;
    try {
      size = Files.size(path);
      channel = FileChannel.open(path, StandardOpenOption.APPEND);
    } catch (IOException failure) {
      throw FileErrors.writing(name, failure);
    }
  }

  public OutputFile(OutputStream stream, String name) {
    this.name = name;
    channel = Channels.newChannel(stream);
  }

  public long size() {
    return size;
  }

  public void write(ByteBuilder bytes) {
    try {
      for (int done = 0; done < bytes.length(); ) {
        int count = Math.min(bytes.length() - done, DiskFile.MAX_TRANSFER_BYTES);
        done += channel.write(ByteBuffer.wrap(bytes.bytes(), done, count));
      }
      size += bytes.length();
    } catch (IOException failure) {
      throw FileErrors.writing(name, failure);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException failure) {
      throw FileErrors.writing(name, failure);
    }
  }
}
