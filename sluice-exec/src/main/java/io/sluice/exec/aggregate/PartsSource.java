package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.PartTask;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.io.Reader;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// A source with one morsel for each part. The reader of a part makes a source of it and reads that
/// alone, so each task has one part in memory at a time.
record PartsSource<T>(
    List<T> parts, BiFunction<T, TaskContext, MorselSource> newSource, Runnable onClose)
    implements MorselSource {
  @Override
  public int open(TaskContext task) {
    return parts.size();
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new Reader() {
      private final PartTask partTask = new PartTask(task);
      private @Nullable T unopened;
      private @Nullable SourceCursor cursor;

      @Override
      public void start(int morsel) {
        close();
        unopened = parts.get(morsel);
      }

      @Override
      public @Nullable Chunk next() {
        if (unopened != null) {
          cursor = new SourceCursor(newSource.apply(unopened, partTask), partTask);
          unopened = null;
        }
        Chunk chunk = cursor == null ? null : cursor.next();
        if (chunk == null) {
          close();
        }
        return chunk;
      }

      @Override
      public void close() {
        if (cursor != null) {
          cursor.close();
          cursor = null;
        }
        partTask.close();
      }
    };
  }

  @Override
  public void close() {
    onClose.run();
  }
}
