package io.sluice.files.format;

/// Bytes that are read by their position.
public interface ByteSource {
  /// Returns the number of bytes read, which is less than `length` only at the end.
  int readUpTo(long position, byte[] bytes, int offset, int length);

  /// Reading fewer bytes than this takes about as long. A [FileWindow] heeds it.
  int economicalReadBytes();
}
