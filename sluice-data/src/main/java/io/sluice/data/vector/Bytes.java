package io.sluice.data.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Little-endian views of byte arrays, at any offset.
public final class Bytes {
  public static final VarHandle LONGS = view(long[].class);
  public static final VarHandle INTS = view(int[].class);
  public static final VarHandle SHORTS = view(short[].class);

  private Bytes() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  /// For the short strings of keys, which a call of [Arrays#equals] would take longer to set up.
  public static boolean areEqual(
      byte[] left, int leftStart, byte[] right, int rightStart, int length) {
    if (length < Long.BYTES
        && leftStart + Long.BYTES <= left.length
        && rightStart + Long.BYTES <= right.length) {
      return (difference(left, leftStart, right, rightStart) & (1L << Byte.SIZE * length) - 1) == 0;
    }
    if (length < Long.BYTES || length > 4 * Long.BYTES) {
      return Arrays.equals(
          left, leftStart, leftStart + length, right, rightStart, rightStart + length);
    }
    // Four words that overlap as need be leave no branch that depends on the length.
    int last = length - Long.BYTES;
    int second = Math.min(Long.BYTES, last);
    int third = Math.min(2 * Long.BYTES, last);
    return (difference(left, leftStart, right, rightStart)
            | difference(left, leftStart + second, right, rightStart + second)
            | difference(left, leftStart + third, right, rightStart + third)
            | difference(left, leftStart + last, right, rightStart + last))
        == 0;
  }

  private static long difference(byte[] left, int leftIndex, byte[] right, int rightIndex) {
    return (long) LONGS.get(left, leftIndex) ^ (long) LONGS.get(right, rightIndex);
  }
}
