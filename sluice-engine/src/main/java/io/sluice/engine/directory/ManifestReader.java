package io.sluice.engine.directory;

import io.sluice.storage.disk.Disk;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One look at a manifest, which a writer may be adding to or replacing meanwhile. It sees the
/// commits that are durable, or that the next writer will make so. An interrupt does not disturb
/// it.
final class ManifestReader implements AutoCloseable {
  /// How often both marks may seem broken, as when a writer overtakes the read of them.
  private static final int ATTEMPTS = 100;

  private static final int WINDOW_BYTES = 1 << 16;

  private final Path path;
  private final RandomAccessFile file;
  private ByteBuffer window = ByteBuffer.allocate(0);
  private long windowStart;
  private boolean hasBrokenMark;

  ManifestReader(Path path) {
    this.path = path;
    try {
      file = new RandomAccessFile(path.toFile(), "r");
    } catch (FileNotFoundException failure) {
      throw Disk.unreadable(
          path, Files.notExists(path) ? new NoSuchFileException(path.toString()) : failure);
    }
  }

  /// Reads no more than the bytes that name the format.
  void requireKnownFormat() {
    Mark.requireKnownFormat(path, read(0, Mark.BYTES));
  }

  /// A mark for all that has been committed.
  ///
  /// @param isPending whether a writer has yet to learn if the mark with a serial is durable
  Mark latestMark(LongPredicate isPending) {
    ByteBuffer head = read(0, Mark.FIRST_RECORD);
    Mark.requireKnownFormat(path, head);
    if (head.limit() < Mark.FIRST_RECORD) {
      throw Disk.damaged(path, "it is cut short");
    }
    for (int failures = 0; failures < ATTEMPTS; ) {
      ByteBuffer seen = head;
      List<Mark> whole =
          Stream.of(0, Mark.BYTES)
              .flatMap(offset -> Mark.decode(seen.slice(offset, Mark.BYTES)).stream())
              .toList();
      if (whole.isEmpty()) {
        failures++;
        head = read(0, Mark.FIRST_RECORD);
        continue;
      }
      Mark newest = Collections.max(whole, Comparator.comparingLong(Mark::serial));
      hasBrokenMark = whole.size() == 1;
      if (isPending.test(newest.serial())) {
        return Mark.at(newest.serial(), newest.checkpoint(), newest.start(), false);
      }
      if (hasBrokenMark && isPending.test(newest.serial() + 1)) {
        hasBrokenMark = false;
        return newest;
      }
      Mark latest = hasBrokenMark ? withRecordsAfter(newest) : newest;
      // The writer may have taken the mark back just before it was found not to be pending.
      head = read(0, Mark.FIRST_RECORD);
      if (head.equals(seen)) {
        return latest;
      }
    }
    throw Disk.damaged(path, "neither of its marks matches its checksum");
  }

  /// Hands over the records from one position to another, in order.
  void forEachRecord(Mark mark, long from, long to, Consumer<byte[]> action) {
    window = ByteBuffer.allocate(0);
    for (long position = from; position < to; ) {
      byte[] record = recordAt(mark, position, to);
      if (record == null) {
        throw Disk.damaged(
            path,
            length() < to
                ? "it has %d bytes, but its commits end at %d".formatted(length(), to)
                : "the record at byte %d does not match its checksum".formatted(position));
      }
      try {
        action.accept(record);
      } catch (RuntimeException failure) {
        throw Disk.damaged(path, "the record at byte %d makes no sense".formatted(position))
            .causedBy(failure);
      }
      position += Frames.HEADER_BYTES + record.length;
    }
  }

  /// Raises the damage that costs nothing yet. After a crash it cannot be told from a torn write.
  void requireFlawless(Mark latest) {
    if (latest.isClosed() && hasBrokenMark) {
      throw Disk.damaged(path, "one of its two marks does not match its checksum")
          .hint("Nothing is lost. Opening the database for writing repairs it.");
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException failure) {
      throw Disk.unreadable(path, failure);
    }
  }

  /// The broken mark may have been the newer one, so every whole record counts.
  private Mark withRecordsAfter(Mark mark) {
    window = ByteBuffer.allocate(0);
    long length = length();
    long end = mark.end();
    for (byte[] record; (record = recordAt(mark, end, length)) != null; ) {
      end += Frames.HEADER_BYTES + record.length;
    }
    return new Mark(
        mark.serial(), mark.checkpoint(), mark.start(), end, mark.isClosed(), mark.copy());
  }

  /// Null unless a whole record lies between the position and the limit.
  private byte @Nullable [] recordAt(Mark mark, long position, long limit) {
    ByteBuffer header = bytesAt(mark, position, Frames.HEADER_BYTES);
    if (header.limit() < Frames.HEADER_BYTES) {
      return null;
    }
    int length = header.order(ByteOrder.LITTLE_ENDIAN).getInt();
    int checksum = header.getInt();
    if (length <= 0 || length > limit - position - Frames.HEADER_BYTES) {
      return null;
    }
    ByteBuffer bytes = bytesAt(mark, position + Frames.HEADER_BYTES, length);
    byte[] record = new byte[bytes.limit()];
    bytes.get(record);
    return Frames.checksum(record, mark.checkpoint().salt(), position) == checksum ? record : null;
  }

  /// Takes them from the mark's copy if that has them. There are fewer at the end of the file.
  private ByteBuffer bytesAt(Mark mark, long position, int count) {
    long inCopy = position - mark.start();
    if (inCopy >= 0 && inCopy + count <= mark.copy().limit()) {
      return mark.copy().slice((int) inCopy, count);
    }
    if (position < windowStart || position + count > windowStart + window.limit()) {
      windowStart = position;
      window = read(position, Math.max(count, WINDOW_BYTES));
    }
    int offset = (int) (position - windowStart);
    return window.slice(offset, Math.min(count, window.limit() - offset));
  }

  private ByteBuffer read(long position, int maxBytes) {
    byte[] bytes = new byte[Math.clamp(length() - position, 0, maxBytes)];
    try {
      file.seek(position);
      int done = 0;
      while (done < bytes.length) {
        int count = file.read(bytes, done, bytes.length - done);
        if (count < 0) {
          break;
        }
        done += count;
      }
      return ByteBuffer.wrap(bytes).slice(0, done);
    } catch (IOException failure) {
      throw Disk.unreadable(path, failure);
    }
  }

  private long length() {
    try {
      return file.length();
    } catch (IOException failure) {
      throw Disk.unreadable(path, failure);
    }
  }
}
