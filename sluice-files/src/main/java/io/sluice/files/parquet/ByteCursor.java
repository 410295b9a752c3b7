package io.sluice.files.parquet;

/// The unread bytes of a page. The array has [FileWindow#PADDING] spare bytes after them.
final class ByteCursor {
  private final byte[] bytes;
  private final int end;
  private int position;

  ByteCursor(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.end = end;
    position = start;
  }

  byte[] bytes() {
    return bytes;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /// Consumes bytes, and returns the index of the first.
  int take(long count) {
    Damage.check(count >= 0 && count <= remaining(), "a page ends before its values do");
    int start = position;
    position += (int) count;
    return start;
  }

  /// Consumes bytes, for another reader.
  ByteCursor slice(long count) {
    int start = take(count);
    return new ByteCursor(bytes, start, position);
  }

  ByteCursor duplicate() {
    return new ByteCursor(bytes, position, end);
  }

  int readByte() {
    return bytes[take(1)] & 0xFF;
  }

  int readInt() {
    return LittleEndian.getInt(bytes, take(Integer.BYTES));
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw Damage.of("a number has too many bytes");
  }

  long readZigzag() {
    long value = readVarint();
    return value >>> 1 ^ -(value & 1);
  }
}
