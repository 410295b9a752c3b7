package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Reads a source from its first row to its last in one task, and closes it.
final class SourceCursor implements AutoCloseable {
  private final MorselSource source;
  private final int morselCount;
  private final MorselSource.Reader reader;
  private int nextMorsel;

  SourceCursor(MorselSource source, TaskContext task) {
    this.source = source;
    morselCount = source.open(task);
    reader = source.newReader(task);
  }

  /// Pops the task's scratch after each chunk.
  static void forEach(MorselSource source, TaskContext task, Consumer<Chunk> action) {
    try (SourceCursor cursor = new SourceCursor(source, task)) {
      int mark = task.scratch().mark();
      for (Chunk chunk; (chunk = cursor.next()) != null; task.scratch().release(mark)) {
        task.checkpoint();
        action.accept(chunk);
      }
    }
  }

  @Nullable Chunk next() {
    Chunk chunk = nextMorsel == 0 ? null : reader.next();
    while (chunk == null && nextMorsel < morselCount) {
      reader.start(nextMorsel++);
      chunk = reader.next();
    }
    return chunk;
  }

  @Override
  public void close() {
    reader.close();
    source.close();
  }
}
