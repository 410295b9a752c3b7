package io.sluice.storage.segment;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exchange.task.Caller;
import io.sluice.storage.format.EncodedSegment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Temporary files for the segments of one node that have no directory and no room in memory.
/// Thread-safe.
///
/// The system removes a file when it is unmapped or the process dies, so it cannot be mapped again.
/// Segments therefore share few files, which grow with the whole and go when all their segments
/// have.
public final class Overflow implements AutoCloseable {
  private static final long MIN_FILE_BYTES = 16 << 20;
  private static final long MAX_FILE_BYTES = 1 << 30;
  private static final int ALIGNMENT = 64;

  private final Set<SharedFile> files = new HashSet<>();
  private @Nullable SharedFile filling;
  private long totalBytes;
  private boolean isClosed;

  /// @param buffer for [EncodedSegment#writeTo]
  public synchronized SegmentBytes write(
      EncodedSegment segment, Path directory, ByteBuffer buffer) {
    if (isClosed) {
      throw new IllegalStateException("the store is closed");
    }
    try {
      if (filling == null || !filling.takes(segment.size(), directory)) {
        stopFilling();
        filling =
            create(
                directory,
                Math.max(
                    segment.size(), Math.clamp(totalBytes / 8, MIN_FILE_BYTES, MAX_FILE_BYTES)));
      }
      return filling.append(segment, buffer);
    } catch (UncheckedIOException wrapped) {
      throw failed(directory, requireNonNull(wrapped.getCause()));
    } catch (IOException failure) {
      throw failed(directory, failure);
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    List.copyOf(files).forEach(SharedFile::remove);
  }

  private SluiceException failed(Path directory, IOException failure) {
    stopFilling();
    return failure instanceof ClosedByInterruptException
        ? Caller.cancelledBy(failure)
        : FileErrors.coded("write a table's temporary file in", directory.toString(), failure)
            .hint("SET temp_directory chooses another place.");
  }

  @SuppressWarnings("MustBeClosedChecker") // The file closes the arena.
  private SharedFile create(Path directory, long size) throws IOException {
    Path path = Files.createTempFile(directory, "sluice-", ".table");
    FileChannel channel =
        FileChannel.open(
            path,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    Arena arena = Arena.ofShared();
    try {
      // This lengthens the file without taking space.
      MemorySegment mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, size, arena);
      SharedFile file = new SharedFile(directory, path, channel, arena, mapped);
      files.add(file);
      return file;
    } catch (IOException failure) {
      try (channel;
          arena) {
        throw failure;
      }
    }
  }

  private void stopFilling() {
    SharedFile file = filling;
    filling = null;
    if (file != null) {
      try {
        file.channel.close();
      } catch (IOException _) {
        // A write that was lost fails its checksum.
      }
      if (file.segmentCount == 0) {
        file.remove();
      }
    }
  }

  private final class SharedFile {
    private final Path directory;
    private final Path path;
    private final FileChannel channel;
    private final Arena arena;
    private final MemorySegment mapped;
    private long usedBytes;
    private int segmentCount;

    SharedFile(Path directory, Path path, FileChannel channel, Arena arena, MemorySegment mapped) {
      this.directory = directory;
      this.path = path;
      this.channel = channel;
      this.arena = arena;
      this.mapped = mapped;
    }

    boolean takes(long bytes, Path wanted) {
      return usedBytes + bytes <= mapped.byteSize() && directory.equals(wanted);
    }

    /// Writing through the mapping would not report a full disk.
    SegmentBytes append(EncodedSegment segment, ByteBuffer buffer) {
      segment.writeTo((offset, bytes) -> write(usedBytes + offset, bytes), buffer);
      Part part = new Part(this, mapped.asSlice(usedBytes, segment.size()));
      long taken = segment.size() + ALIGNMENT - 1 & -ALIGNMENT;
      usedBytes += taken;
      totalBytes += taken;
      segmentCount++;
      return part;
    }

    void releaseSegment() {
      synchronized (Overflow.this) {
        if (--segmentCount == 0) {
          remove();
        }
      }
    }

    void remove() {
      if (files.remove(this)) {
        if (filling == this) {
          stopFilling();
        }
        totalBytes -= usedBytes;
        arena.close();
      }
    }

    private void write(long position, ByteBuffer bytes) {
      try {
        for (long next = position; bytes.hasRemaining(); ) {
          next += channel.write(bytes, next);
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  private record Part(SharedFile file, MemorySegment bytes) implements SegmentBytes {
    @Override
    public MemorySegment open() {
      return bytes;
    }

    @Override
    public void close() {}

    @Override
    public void delete() {
      file.releaseSegment();
    }

    @Override
    public OptionalInt checksum() {
      return OptionalInt.empty();
    }

    @Override
    public SluiceException damaged(String symptom) {
      return new SluiceException(
          SqlState.DATA_CORRUPTED,
          "temporary file \"%s\" is damaged: %s".formatted(file.path, symptom));
    }
  }
}
