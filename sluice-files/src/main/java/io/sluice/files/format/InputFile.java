package io.sluice.files.format;

/// A file that is open for reading by range, on a disk or on a server. Thread-safe.
public interface InputFile extends AutoCloseable {
  /// A path or a URL, for errors.
  String path();

  long size();

  /// Reads exactly so many bytes.
  void read(long position, byte[] bytes, int offset, int length);

  /// Reading fewer bytes than this takes about as long. A [FileWindow] heeds it.
  default int economicalReadBytes() {
    return 0;
  }

  /// Announces a range that is about to be read. Those announced between two reads come at once.
  default void willRead(long start, long end) {}

  @Override
  void close();
}
