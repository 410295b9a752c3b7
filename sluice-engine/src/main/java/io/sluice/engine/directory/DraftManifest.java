package io.sluice.engine.directory;

import io.sluice.storage.disk.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/// A manifest that is being written under another name. Closing it deletes it, unless it has been
/// renamed.
final class DraftManifest implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 18;

  private final Disk disk;
  private final Layout layout;
  private final Disk.File file;
  private final long salt = ThreadLocalRandom.current().nextLong();
  private final Mark.Checkpoint checkpoint;
  private final List<byte[]> waiting = new ArrayList<>();
  private long waitingBytes;
  private long end = Mark.FIRST_RECORD;

  /// Writes and syncs the checkpoint.
  DraftManifest(Disk disk, Layout layout, Contents contents) {
    this.disk = disk;
    this.layout = layout;
    disk.delete(layout.draft());
    file = disk.create(layout.draft());
    try {
      add(contents.records());
      file.sync();
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
    checkpoint = new Mark.Checkpoint(salt, contents.commitCount(), end);
  }

  /// Writes the first manifest of a directory.
  static void create(Disk disk, Layout layout, Contents contents) {
    try (DraftManifest draft = new DraftManifest(disk, layout, contents)) {
      var _ = draft.seal(List.of(), 0, true);
      disk.rename(layout.draft(), layout.manifest());
      disk.syncDirectory(layout.root());
    }
  }

  /// Adds a log and both marks, and makes it ready to be renamed. Returns the newer mark.
  Mark seal(List<byte[]> log, long serial, boolean isClosed) {
    add(log.stream());
    Mark older = Mark.at(serial, checkpoint, end, isClosed);
    Mark newer = older.next(isClosed);
    file.write(older.position(), older.encode());
    file.write(newer.position(), newer.encode());
    file.sync();
    file.close();
    return newer;
  }

  @Override
  public void close() {
    try {
      file.close();
    } finally {
      disk.delete(layout.draft());
    }
  }

  private void add(Stream<byte[]> records) {
    records.forEachOrdered(
        record -> {
          waiting.add(record);
          waitingBytes += record.length;
          if (waitingBytes >= BUFFER_BYTES) {
            flush();
          }
        });
    flush();
  }

  private void flush() {
    ByteBuffer frames = Frames.of(waiting, salt, end);
    file.write(end, frames);
    end += frames.remaining();
    waiting.clear();
    waitingBytes = 0;
  }
}
