package io.sluice.data.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Little-endian views of byte arrays, at any offset.
public final class Bytes {
  public static final VarHandle LONGS = view(long[].class);
  public static final VarHandle INTS = view(int[].class);
  public static final VarHandle SHORTS = view(short[].class);

  private Bytes() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }
}
