package io.sluice.files.format;

/// A file that is open for reading by range, on a disk or on a server. Thread-safe.
public interface InputFile extends ByteSource, AutoCloseable {
  /// A path or a URL, for errors.
  String path();

  long size();

  /// Reads exactly so many bytes.
  void read(long position, byte[] bytes, int offset, int length);

  @Override
  default int readUpTo(long position, byte[] bytes, int offset, int length) {
    int count = Math.clamp(size() - position, 0, length);
    if (count > 0) {
      read(position, bytes, offset, count);
    }
    return count;
  }

  @Override
  default int economicalReadBytes() {
    return 0;
  }

  /// Announces a range that is about to be read. Those announced between two reads come at once.
  default void willRead(long start, long end) {}

  @Override
  void close();
}
