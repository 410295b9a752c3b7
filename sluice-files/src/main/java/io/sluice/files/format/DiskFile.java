package io.sluice.files.format;

import io.sluice.data.error.FileErrors;
import io.sluice.plan.catalog.FileVersion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/// A file of this machine's file system.
public record DiskFile(FileVersion version) implements SourceFile {
  /// The JDK copies through a native buffer as large as the request, and keeps it for the thread.
  static final int MAX_TRANSFER_BYTES = 256 << 10;

  /// The file as it is now.
  public static SourceFile at(String path) {
    try {
      BasicFileAttributes file = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
      return new DiskFile(
          new FileVersion(path, file.size(), file.lastModifiedTime() + " " + file.fileKey()));
    } catch (IOException failure) {
      throw FileErrors.reading(path, failure);
    }
  }

  @Override
  public InputFile open() {
    try {
      return new Open(path(), size(), FileChannel.open(Path.of(path())));
    } catch (IOException failure) {
      throw FileErrors.reading(path(), failure);
    }
  }

  private record Open(String path, long size, FileChannel channel) implements InputFile {
    @Override
    public void read(long position, byte[] bytes, int offset, int length) {
      try {
        for (int done = 0; done < length; ) {
          int wanted = Math.min(length - done, MAX_TRANSFER_BYTES);
          int count = channel.read(ByteBuffer.wrap(bytes, offset + done, wanted), position + done);
          if (count < 0) {
            throw SourceFile.changed(path);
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
}
