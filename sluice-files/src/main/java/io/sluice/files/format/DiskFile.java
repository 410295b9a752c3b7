package io.sluice.files.format;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.FileErrors;
import io.sluice.plan.catalog.FileVersion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/// A file of this machine's file system.
public record DiskFile(FileVersion version) implements SourceFile {
  /// The JDK copies through a native buffer as large as the request, and keeps it for the thread.
  public static final int MAX_TRANSFER_BYTES = 256 << 10;

  private static final boolean HAS_INODES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  /// The file as it is now.
  public static SourceFile at(String path) {
    try {
      return new DiskFile(versionOf(path));
    } catch (IOException failure) {
      throw FileErrors.reading(path, failure);
    }
  }

  @Override
  public InputFile open() {
    try {
      FileChannel channel = FileChannel.open(Path.of(path()));
      boolean isSame = false;
      try {
        isSame = versionOf(path()).equals(version);
      } finally {
        if (!isSame) {
          channel.close();
        }
      }
      if (!isSame) {
        throw SourceFile.changed(path());
      }
      return new Open(path(), size(), channel);
    } catch (IOException failure) {
      throw FileErrors.reading(path(), failure);
    }
  }

  /// A copy can be given the same time of change, but not the same time for its inode.
  @Override
  public String identity() {
    try {
      return version.tag()
          + " "
          + Files.getAttribute(Path.of(path()), HAS_INODES ? "unix:ctime" : "creationTime");
    } catch (IOException failure) {
      throw FileErrors.reading(path(), failure);
    }
  }

  /// It leaves out the device, whose number differs between machines that mount one file system.
  private static FileVersion versionOf(String path) throws IOException {
    Map<String, Object> file =
        Files.readAttributes(
            Path.of(path), HAS_INODES ? "unix:size,lastModifiedTime,ino" : "size,lastModifiedTime");
    return new FileVersion(
        path,
        (Long) requireNonNull(file.get("size")),
        file.get("lastModifiedTime") + " " + file.get("ino"));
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
