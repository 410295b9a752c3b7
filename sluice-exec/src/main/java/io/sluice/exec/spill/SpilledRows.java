package io.sluice.exec.spill;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.spool.Spool;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A list of chunks in temporary files. Any thread may add and read, any number of times.
public final class SpilledRows implements AutoCloseable {
  private static final int CHUNKS_PER_MORSEL = 32;

  private final Spool spool;

  /// The area's lists that have chunks. An empty one may be dropped without closing it.
  private final Set<SpilledRows> open;

  private final List<Entry> entries = new ArrayList<>();
  private long rowCount;
  private long sizeBytes;

  private record Entry(Spool.Extent extent, int rowCount) {}

  SpilledRows(Spool spool, Set<SpilledRows> open) {
    this.spool = spool;
    this.open = open;
  }

  /// Writes a chunk that is not empty, and returns its index.
  public int add(Chunk chunk) {
    return append(new Entry(spool.write(chunk), chunk.rowCount()));
  }

  /// Writes chunks in one go, which is cheaper for small ones. Returns the index of the first.
  public int addAll(List<Chunk> chunks) {
    List<Spool.Extent> written = spool.write(chunks);
    synchronized (this) {
      for (int i = 0; i < chunks.size(); i++) {
        var _ = append(new Entry(written.get(i), chunks.get(i).rowCount()));
      }
      return entries.size() - chunks.size();
    }
  }

  /// Hands its first chunks over to a list that no other thread has. Nobody may be reading them.
  public synchronized void moveTo(SpilledRows other, int chunkCount) {
    List<Entry> moved = entries.subList(0, chunkCount);
    for (Entry entry : moved) {
      var _ = other.append(entry);
      rowCount -= entry.rowCount;
      sizeBytes -= entry.extent.length();
    }
    moved.clear();
    if (entries.isEmpty()) {
      open.remove(this);
    }
  }

  public Chunk read(int index, Allocator allocator) {
    return entry(index).extent.read(allocator);
  }

  public int rowCount(int index) {
    return entry(index).rowCount;
  }

  public int sizeBytes(int index) {
    return entry(index).extent.length();
  }

  public synchronized int chunkCount() {
    return entries.size();
  }

  public synchronized long rowCount() {
    return rowCount;
  }

  /// About what the rows take in memory, once read.
  public synchronized long sizeBytes() {
    return sizeBytes;
  }

  /// Reads the chunks from `from` up to `to` in their order, each into the task's scratch.
  public void forEach(int from, int to, TaskContext task, Consumer<Chunk> action) {
    int mark = task.scratch().mark();
    for (int index = from; index < to; index++) {
      task.checkpoint();
      action.accept(read(index, task.scratch()));
      task.scratch().release(mark);
    }
  }

  /// The chunks that it has when the source is opened. Closing the source leaves them.
  public MorselSource source() {
    return new MorselSource() {
      @Override
      public int open(TaskContext task) {
        return Math.ceilDiv(chunkCount(), CHUNKS_PER_MORSEL);
      }

      @Override
      public Reader newReader(TaskContext task) {
        return new Reader() {
          private int next;
          private int end;

          @Override
          public void start(int morsel) {
            next = morsel * CHUNKS_PER_MORSEL;
            end = Math.min(next + CHUNKS_PER_MORSEL, chunkCount());
          }

          @Override
          public @Nullable Chunk next() {
            return next < end ? read(next++, task.scratch()) : null;
          }
        };
      }
    };
  }

  /// Gives the disk space back. Nobody may be reading.
  @Override
  public synchronized void close() {
    entries.forEach(entry -> entry.extent.release());
    entries.clear();
    open.remove(this);
  }

  private synchronized Entry entry(int index) {
    return entries.get(index);
  }

  private synchronized int append(Entry entry) {
    if (entries.isEmpty()) {
      open.add(this);
    }
    entries.add(entry);
    rowCount += entry.rowCount;
    sizeBytes += entry.extent.length();
    return entries.size() - 1;
  }
}
