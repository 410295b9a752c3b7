package io.sluice.data.vector;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// A growing run of bytes.
public final class ByteBuilder {
  private static final int MAX_BYTES = 1 << 30;

  private final Allocator allocator;
  private byte[] bytes;
  private int length;

  public ByteBuilder(Allocator allocator, int capacity) {
    this.allocator = allocator;
    bytes = allocator.bytes(capacity);
  }

  /// Raises 54000 for more text than one buffer holds.
  public static int checkedLength(long byteCount) {
    if (byteCount > MAX_BYTES) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "the text in one batch of a column would exceed 1 GB");
    }
    return (int) byteCount;
  }

  /// The backing array, which growth replaces.
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /// Truncates, or takes in bytes that were written straight into the array.
  public void setLength(int length) {
    this.length = length;
  }

  /// Takes away the bytes from `start` on, and returns them.
  public byte[] cut(int start) {
    byte[] tail = Arrays.copyOfRange(bytes, start, length);
    length = start;
    return tail;
  }

  /// Makes room for more bytes and returns the backing array.
  public byte[] reserve(long extraBytes) {
    return length + extraBytes > bytes.length ? grow(extraBytes) : bytes;
  }

  private byte[] grow(long extraBytes) {
    int needed = checkedLength(length + extraBytes);
    byte[] grown = allocator.bytes(Math.clamp(2L * bytes.length, needed, MAX_BYTES));
    System.arraycopy(bytes, 0, grown, 0, length);
    allocator.free(bytes);
    bytes = grown;
    return bytes;
  }

  /// Appends the low eight bits.
  public void append(int oneByte) {
    reserve(1)[length++] = (byte) oneByte;
  }

  /// Appends up to eight bytes of a word, the lowest first.
  public void appendWord(long word, int byteCount) {
    Bytes.LONGS.set(reserve(Long.BYTES), length, word);
    length += byteCount;
  }

  public void append(byte[] source, int start, int end) {
    System.arraycopy(source, start, reserve(end - start), length, end - start);
    length += end - start;
  }

  public void append(String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    append(utf8, 0, utf8.length);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }
}
