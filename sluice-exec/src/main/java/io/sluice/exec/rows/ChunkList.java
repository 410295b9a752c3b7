package io.sluice.exec.rows;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A source over chunks that are held in memory.
public record ChunkList(List<Chunk> chunks, Runnable onClose) implements MorselSource {
  private static final int CHUNKS_PER_MORSEL = 16;

  @Override
  public int open(TaskContext task) {
    return Math.ceilDiv(chunks.size(), CHUNKS_PER_MORSEL);
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new Reader() {
      private int next;
      private int end;

      @Override
      public void start(int morsel) {
        next = morsel * CHUNKS_PER_MORSEL;
        end = Math.min(chunks.size(), next + CHUNKS_PER_MORSEL);
      }

      @Override
      public @Nullable Chunk next() {
        return next < end ? chunks.get(next++) : null;
      }
    };
  }

  @Override
  public void close() {
    onClose.run();
  }
}
