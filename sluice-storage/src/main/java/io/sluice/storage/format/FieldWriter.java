package io.sluice.storage.format;

import io.sluice.data.vector.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// Writes the fields of a segment's directories and footer.
final class FieldWriter {
  private byte[] bytes = new byte[64];
  private int length;

  void putByte(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
  }

  void putInt(int value) {
    reserve(Integer.BYTES);
    Bytes.INTS.set(bytes, length, value);
    length += Integer.BYTES;
  }

  void putLong(long value) {
    reserve(Long.BYTES);
    Bytes.LONGS.set(bytes, length, value);
    length += Long.BYTES;
  }

  /// Unsigned LEB128.
  void putCount(long value) {
    for (; value >>> 7 != 0; value >>>= 7) {
      putByte((int) value | 0x80);
    }
    putByte((int) value);
  }

  /// Zigzag, then LEB128.
  void putSigned(long value) {
    putCount(value << 1 ^ value >> 63);
  }

  void putBytes(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
  }

  /// A count, then the bytes.
  void putString(byte[] source) {
    putCount(source.length);
    putBytes(source, 0, source.length);
  }

  int length() {
    return length;
  }

  /// Good until the next change.
  ByteBuffer buffer() {
    return ByteBuffer.wrap(bytes, 0, length);
  }

  private void reserve(int extra) {
    if (length + extra > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + extra));
    }
  }
}
