package io.sluice.engine.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.disk.Disk;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32C;

/// Says where a manifest's records end. The file starts with two marks, which are overwritten in
/// turns, so one is always whole.
///
/// A mark has a copy of the records that it adds, if they fit, and is then synced together with
/// them. Otherwise they are synced first. Either way, whatever a whole mark counts was whole once,
/// so a fault in it is damage and never a torn write.
///
/// @param serial one more than that of the mark before
/// @param start where the records that it adds begin; all before was durable when it was written
/// @param isClosed whether its writer has finished, so that the other mark cannot be torn
/// @param copy empty, or the bytes from `start` to `end`
record Mark(
    long serial, Checkpoint checkpoint, long start, long end, boolean isClosed, ByteBuffer copy) {
  static final int FORMAT_VERSION = 1;
  static final int BYTES = 8192;
  static final int FIRST_RECORD = 2 * BYTES;
  static final int MAX_COPY_BYTES = BYTES - 72;

  private static final ByteBuffer MAGIC = UTF_8.encode("SLUICEDB");
  private static final ByteBuffer NO_COPY = ByteBuffer.allocate(0);
  private static final int VERSION_OFFSET = 8;
  private static final int CHECKSUM_OFFSET = 12;
  private static final int BODY_OFFSET = 16;

  /// The records with which a manifest was created.
  ///
  /// @param salt random, to tell this file and its records from any other's
  /// @param commitCount how many commits it stands for
  record Checkpoint(long salt, long commitCount, long end) {}

  /// One that adds no records.
  static Mark at(long serial, Checkpoint checkpoint, long end, boolean isClosed) {
    return new Mark(serial, checkpoint, end, end, isClosed, NO_COPY);
  }

  Mark next(boolean closes) {
    return at(serial + 1, checkpoint, end, closes);
  }

  Mark adding(ByteBuffer records) {
    int length = records.remaining();
    ByteBuffer kept = length <= MAX_COPY_BYTES ? records : NO_COPY;
    return new Mark(serial + 1, checkpoint, end, end + length, false, kept);
  }

  long position() {
    return serial % 2 * BYTES;
  }

  ByteBuffer encode() {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(MAGIC.slice()).putInt(FORMAT_VERSION).putInt(0).putLong(serial);
    bytes.putLong(checkpoint.salt()).putLong(checkpoint.commitCount()).putLong(checkpoint.end());
    bytes.putLong(start).putLong(end).putInt(isClosed ? 1 : 0);
    bytes.putInt(copy.remaining()).put(copy.slice());
    return bytes.putInt(CHECKSUM_OFFSET, checksum(bytes)).clear();
  }

  /// Empty if it is torn or damaged.
  static Optional<Mark> decode(ByteBuffer slot) {
    ByteBuffer bytes = slot.slice().order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.getInt(CHECKSUM_OFFSET) != checksum(bytes)) {
      return Optional.empty();
    }
    long serial = bytes.position(BODY_OFFSET).getLong();
    Checkpoint checkpoint = new Checkpoint(bytes.getLong(), bytes.getLong(), bytes.getLong());
    long start = bytes.getLong();
    long end = bytes.getLong();
    boolean isClosed = bytes.getInt() != 0;
    int copyLength = bytes.getInt();
    ByteBuffer copy = bytes.slice(bytes.position(), copyLength);
    return Optional.of(new Mark(serial, checkpoint, start, end, isClosed, copy));
  }

  /// Checks the first bytes of a manifest, which every version of the format lays out alike.
  static void requireKnownFormat(Path file, ByteBuffer head) {
    if (head.limit() < CHECKSUM_OFFSET) {
      throw Disk.damaged(file, "it is cut short");
    }
    if (!head.slice(0, VERSION_OFFSET).equals(MAGIC)) {
      throw new SluiceException(
          SqlState.DATA_CORRUPTED,
          "file \"%s\" is damaged, or is not the manifest of a Sluice database".formatted(file));
    }
    int version = head.slice().order(ByteOrder.LITTLE_ENDIAN).getInt(VERSION_OFFSET);
    if (version != FORMAT_VERSION) {
      throw new SluiceException(
              SqlState.FEATURE_NOT_SUPPORTED,
              "file \"%s\" has format version %s, but this Sluice reads only version %d"
                  .formatted(file, Integer.toUnsignedString(version), FORMAT_VERSION))
          .hint("Open it with the newer Sluice that wrote it. If none did, the file is damaged.");
    }
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C sum = new CRC32C();
    sum.update(bytes.slice(0, CHECKSUM_OFFSET));
    sum.update(bytes.slice(BODY_OFFSET, BYTES - BODY_OFFSET));
    return (int) sum.getValue();
  }
}
