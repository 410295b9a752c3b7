package io.sluice.engine.directory;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.disk.Disk;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Adds records to a manifest, and replaces it by a checkpoint. What a failure leaves undone is
/// done before the next record is written. One thread at a time may use it.
final class ManifestWriter implements AutoCloseable {

  /// Zeros after the records. A sync then need not record a new length, and a full disk still has
  /// room for the commit that frees it.
  private static final int SPARE_BYTES = 1 << 17;

  private final Disk disk;
  private final Layout layout;
  private final LockFile locks;
  private Disk.@Nullable File file;

  /// The last one that is known to be durable.
  private Mark mark;

  /// Held from before a mark is written until it is durable or has been taken back.
  private LockFile.@Nullable Hold pending;

  private long spareEnd;
  private boolean hasStaleTail;
  private boolean hasUnsyncedName;

  /// Takes over a manifest whose records up to the mark have been read.
  ManifestWriter(Disk disk, Layout layout, LockFile locks, Mark found) {
    this.disk = disk;
    this.layout = layout;
    this.locks = locks;
    mark = found;
    try {
      // What was read may be only in the cache, if the last writer was killed.
      disk.syncDirectory(layout.root());
      file().write(found.start(), found.copy());
      file().truncate(found.end());
      file().sync();
      setMark(mark.next(false));
      setMark(mark.next(false));
    } catch (RuntimeException failure) {
      closeFile();
      throw failure;
    }
    keepSpare();
  }

  long checkpointBytes() {
    return mark.checkpoint().end() - Mark.FIRST_RECORD;
  }

  long logBytes() {
    return mark.end() - mark.checkpoint().end();
  }

  /// Makes all the records durable, or none if it throws anything but 08007.
  void append(List<byte[]> records) {
    repair();
    ByteBuffer frames = Frames.of(records, mark.checkpoint().salt(), mark.end());
    Mark next = mark.adding(frames);
    try {
      hasStaleTail = true;
      file().write(mark.end(), frames);
      if (!next.copy().hasRemaining()) {
        file().sync();
      }
      setMark(next);
      hasStaleTail = false;
    } catch (SluiceException failure) {
      throw takeBack(failure);
    }
    keepSpare();
  }

  /// Any thread may write one, while another adds records.
  DraftManifest draft(Contents contents) {
    return new DraftManifest(disk, layout, contents);
  }

  /// Whether or not this throws, the old one or the new one is in use.
  ///
  /// @param log the records that have been added since the draft's contents
  void replaceBy(DraftManifest draft, List<byte[]> log) {
    repair();
    Mark next = draft.seal(log, mark.serial() + 1, false);
    closeFile();
    try {
      disk.rename(layout.draft(), layout.manifest());
    } finally {
      if (Files.notExists(layout.draft())) {
        mark = next;
        spareEnd = 0;
        hasUnsyncedName = true;
      }
    }
    repair();
  }

  @Override
  public void close() {
    try {
      hasStaleTail = true;
      repair();
      setMark(mark.next(true));
      setMark(mark.next(true));
    } catch (SluiceException _) {
      // Every commit is durable, and the next open recovers as it does after a crash.
    } finally {
      release();
      closeFile();
    }
  }

  private SluiceException takeBack(SluiceException failure) {
    try {
      repair();
    } catch (SluiceException again) {
      if (pending != null) {
        return new SluiceException(
                SqlState.TRANSACTION_RESOLUTION_UNKNOWN,
                "the commit failed, and could not be taken back: " + failure.getMessage())
            .hint("It is undone by the next commit that succeeds. After a crash it may be there.")
            .causedBy(again);
      }
    }
    return failure;
  }

  /// The mark goes first, because one that counts records which are gone would be damage.
  private void repair() {
    if (hasUnsyncedName) {
      disk.syncDirectory(layout.root());
      hasUnsyncedName = false;
    }
    if (pending != null) {
      setMark(mark.next(false));
    }
    if (hasStaleTail) {
      spareEnd = 0;
      file().truncate(mark.end());
      file().sync();
      hasStaleTail = false;
    }
  }

  private void keepSpare() {
    if (spareEnd - mark.end() < SPARE_BYTES / 2) {
      long from = Math.max(spareEnd, mark.end());
      try {
        file().write(from, ByteBuffer.allocate(SPARE_BYTES));
        spareEnd = from + SPARE_BYTES;
      } catch (SluiceException _) {
        // Commits can do without it.
      }
    }
  }

  private void setMark(Mark next) {
    if (pending == null) {
      pending = locks.holdPending(next.serial());
    }
    file().write(next.position(), next.encode());
    file().sync();
    mark = next;
    release();
  }

  private void release() {
    LockFile.Hold held = pending;
    pending = null;
    if (held != null) {
      held.close();
    }
  }

  private Disk.File file() {
    if (file == null) {
      file = disk.open(layout.manifest());
    }
    return file;
  }

  private void closeFile() {
    try (Disk.File _ = file) {
      file = null;
    }
  }
}
