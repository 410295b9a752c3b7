package io.sluice.exec.rows;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/// A source over numbered rows that are held in memory.
///
/// @param rowCount asked from the time the source is opened
public record RangeSource(
    IntSupplier rowCount, Function<TaskContext, Slicer> newSlicer, Runnable onClose)
    implements MorselSource {
  private static final int MORSEL_ROWS = 1 << 15;

  /// One task's way to the rows.
  @FunctionalInterface
  public interface Slicer {
    /// What a range of at most a chunk's length puts out, or null for nothing.
    @Nullable Chunk slice(int from, int count);
  }

  @Override
  public int open(TaskContext task) {
    return Math.ceilDiv(rowCount.getAsInt(), MORSEL_ROWS);
  }

  @Override
  public Reader newReader(TaskContext task) {
    Slicer slicer = newSlicer.apply(task);
    return new Reader() {
      private int next;
      private int end;

      @Override
      public void start(int morsel) {
        next = morsel * MORSEL_ROWS;
        end = Math.min(next + MORSEL_ROWS, rowCount.getAsInt());
      }

      @Override
      public @Nullable Chunk next() {
        Chunk chunk = null;
        while (chunk == null && next < end) {
          int count = Math.min(Chunk.MAX_ROWS, end - next);
          chunk = slicer.slice(next, count);
          next += count;
        }
        return chunk;
      }
    };
  }

  @Override
  public void close() {
    onClose.run();
  }
}
