package io.sluice.storage.segment;

import io.sluice.data.error.SluiceException;
import io.sluice.exchange.task.Caller;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// A file in the database's folder. It is mapped while it is open, and holds no descriptor.
public final class FileBytes implements SegmentBytes {
  private final SegmentFolder folder;
  private final long id;
  private final long size;
  private final int checksum;
  private @Nullable Arena arena;

  public FileBytes(SegmentFolder folder, long id, long size, int checksum) {
    this.folder = folder;
    this.id = id;
    this.size = size;
    this.checksum = checksum;
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // The arena ends in close.
  public MemorySegment open() {
    Arena opened = Arena.ofShared();
    try (FileChannel channel = FileChannel.open(folder.pathOf(id))) {
      checkLength(channel.size());
      MemorySegment mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, size, opened);
      arena = opened;
      return mapped;
    } catch (ClosedByInterruptException interrupted) {
      throw Caller.cancelledBy(interrupted);
    } catch (IOException failure) {
      throw Disk.unreadable(folder.pathOf(id), failure);
    } finally {
      if (arena == null) {
        opened.close();
      }
    }
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
      arena = null;
    }
  }

  @Override
  public void delete() {
    try {
      folder.retire(id);
    } catch (SluiceException _) {
      // No statement is the worse for it, and the file goes at the next open.
    }
  }

  @Override
  public OptionalInt checksum() {
    return OptionalInt.of(checksum);
  }

  @Override
  public SluiceException damaged(String symptom) {
    return Disk.damaged(folder.pathOf(id), symptom);
  }

  @Override
  public void checkLength() {
    try {
      checkLength(Files.size(folder.pathOf(id)));
    } catch (NoSuchFileException _) {
      // The mapping outlives the name.
    } catch (IOException failure) {
      throw Disk.unreadable(folder.pathOf(id), failure);
    }
  }

  private void checkLength(long actual) {
    if (actual != size) {
      throw damaged("it has %d bytes instead of %d".formatted(actual, size));
    }
  }
}
