package io.sluice.storage.format;

import io.sluice.data.vector.Bytes;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/// Reads what a [FieldWriter] wrote, from bytes whose checksum has been verified.
final class FieldReader {
  private final byte[] bytes;
  private int next;

  FieldReader(MemorySegment source) {
    bytes = source.toArray(ValueLayout.JAVA_BYTE);
  }

  int getByte() {
    return bytes[next++] & 0xFF;
  }

  int getInt() {
    next += Integer.BYTES;
    return (int) Bytes.INTS.get(bytes, next - Integer.BYTES);
  }

  long getLong() {
    next += Long.BYTES;
    return (long) Bytes.LONGS.get(bytes, next - Long.BYTES);
  }

  long getCount() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = bytes[next++];
      value |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return value;
      }
    }
  }

  int getSmallCount() {
    return Math.toIntExact(getCount());
  }

  long getSigned() {
    long zigzag = getCount();
    return zigzag >>> 1 ^ -(zigzag & 1);
  }

  byte[] getBytes(int count) {
    next += count;
    return Arrays.copyOfRange(bytes, next - count, next);
  }

  byte[] getString() {
    return getBytes(getSmallCount());
  }
}
