package io.sluice.files.format;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;

/// A buffer that slides forward over a range of a file. The bytes from [#position] to [#limit] are
/// read and not yet consumed.
public final class FileWindow implements AutoCloseable {
  /// The spare bytes after the limit, so that loops can load whole words.
  public static final int PADDING = 16;

  private final ByteSource file;
  private final Lease lease;
  private long end;
  private byte[] bytes;
  private long firstByteOffset;
  private int position;
  private int limit;

  /// @param end may lie beyond the last byte
  public FileWindow(ByteSource file, long start, long end, int capacity, MemoryAccount memory) {
    this.file = file;
    this.end = end;
    firstByteOffset = start;
    lease = memory.newLease();
    int maxBytes = Math.max(capacity, file.economicalReadBytes());
    bytes = lease.bytes(Math.clamp(end - start + PADDING + 1, PADDING + 1, maxBytes));
  }

  /// Reading more may move the bytes, and replace the array.
  public byte[] bytes() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public void setPosition(int position) {
    this.position = position;
  }

  public int limit() {
    return limit;
  }

  /// Where in the file an index of the array lies.
  public long offsetOf(int index) {
    return firstByteOffset + index;
  }

  /// The bytes of the range that are not consumed, whether read or not.
  public long remaining() {
    return end - offsetOf(position);
  }

  public boolean reachesEnd() {
    return offsetOf(limit) >= end;
  }

  /// Reads at least one more byte or finds the end, unless that has been found before.
  public boolean readMore() {
    boolean hadMore = !reachesEnd();
    require(limit - position + 1);
    return hadMore;
  }

  /// Makes so many bytes available, unless the range has fewer.
  public boolean require(int count) {
    int kept = limit - position;
    if (count <= kept) {
      return true;
    }
    if (count > remaining()) {
      return false;
    }
    byte[] old = bytes;
    if (count > old.length - PADDING) {
      bytes = lease.bytes(count + PADDING);
    }
    System.arraycopy(old, position, bytes, 0, kept);
    if (bytes != old) {
      lease.free(old);
    }
    firstByteOffset += position;
    position = 0;
    int wanted = (int) Math.min(bytes.length - PADDING, end - firstByteOffset);
    limit = kept + file.readUpTo(firstByteOffset + kept, bytes, kept, wanted - kept);
    end = limit < wanted ? offsetOf(limit) : end;
    return count <= limit;
  }

  @Override
  public void close() {
    lease.close();
  }
}
