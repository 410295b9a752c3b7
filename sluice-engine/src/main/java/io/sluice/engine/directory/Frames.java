package io.sluice.engine.directory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.CRC32C;

/// A record as it is stored: its length, a checksum, and its bytes. The checksum covers its file's
/// salt and its position too, so that a record in the wrong place is not taken for the right one.
final class Frames {
  static final int HEADER_BYTES = 8;

  private Frames() {}

  static ByteBuffer of(List<byte[]> records, long salt, long position) {
    long length = records.stream().mapToLong(record -> HEADER_BYTES + record.length).sum();
    ByteBuffer frames = ByteBuffer.allocate(Math.toIntExact(length)).order(ByteOrder.LITTLE_ENDIAN);
    for (byte[] record : records) {
      int checksum = checksum(record, salt, position + frames.position());
      frames.putInt(record.length).putInt(checksum).put(record);
    }
    return frames.flip();
  }

  static int checksum(byte[] record, long salt, long position) {
    ByteBuffer place = ByteBuffer.allocate(20).order(ByteOrder.LITTLE_ENDIAN);
    CRC32C sum = new CRC32C();
    sum.update(place.putLong(salt).putLong(position).putInt(record.length).flip());
    sum.update(record);
    return (int) sum.getValue();
  }
}
