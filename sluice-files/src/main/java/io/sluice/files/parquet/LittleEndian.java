package io.sluice.files.parquet;

import io.sluice.data.vector.ByteBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Numbers in byte arrays, in Parquet's byte order.
final class LittleEndian {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private LittleEndian() {}

  static int getInt(byte[] bytes, int index) {
    return (int) INTS.get(bytes, index);
  }

  static long getLong(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  static void putInt(byte[] bytes, int index, int value) {
    INTS.set(bytes, index, value);
  }

  static void putLong(byte[] bytes, int index, long value) {
    LONGS.set(bytes, index, value);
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
