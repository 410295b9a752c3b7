package io.sluice.data.type;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/// A value of `regclass` or a type like it: an oid, and the name that it had for the statement that
/// made the value. Its bytes are the oid and then the name, so they sort by oid and can be printed
/// without a catalog.
public record ObjectName(long oid, String name) {
  public static final long MAX_OID = 0xFFFF_FFFFL;

  /// For an oid that names nothing.
  public static ObjectName unnamed(long oid) {
    return new ObjectName(oid, oid == 0 ? "-" : Long.toString(oid));
  }

  public static long oidAt(byte[] bytes, int start) {
    return oidOf(ByteBuffer.wrap(bytes, start, Integer.BYTES));
  }

  public static long oidOf(ByteBuffer boxed) {
    return Integer.toUnsignedLong(boxed.getInt(boxed.position()));
  }

  public ByteBuffer boxed() {
    byte[] utf8 = name.getBytes(StandardCharsets.UTF_8);
    return ByteBuffer.allocate(Integer.BYTES + utf8.length)
        .putInt((int) oid)
        .put(utf8)
        .flip()
        .asReadOnlyBuffer();
  }
}
