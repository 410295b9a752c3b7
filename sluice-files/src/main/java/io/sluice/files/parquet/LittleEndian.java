package io.sluice.files.parquet;

import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Bytes;

/// Numbers in byte arrays, in Parquet's byte order.
final class LittleEndian {

  private LittleEndian() {}

  static int getInt(byte[] bytes, int index) {
    return (int) Bytes.INTS.get(bytes, index);
  }

  static long getLong(byte[] bytes, int index) {
    return (long) Bytes.LONGS.get(bytes, index);
  }

  static void putInt(byte[] bytes, int index, int value) {
    Bytes.INTS.set(bytes, index, value);
  }

  static void putLong(byte[] bytes, int index, long value) {
    Bytes.LONGS.set(bytes, index, value);
  }

  static void appendInt(ByteBuilder out, int value) {
    putInt(out.reserve(Integer.BYTES), out.length(), value);
    out.setLength(out.length() + Integer.BYTES);
  }

  /// At least 57 bits, from a bit's position on.
  static long bitsAt(byte[] bytes, long bit) {
    return getLong(bytes, (int) (bit >>> 3)) >>> (bit & 7);
  }
}
