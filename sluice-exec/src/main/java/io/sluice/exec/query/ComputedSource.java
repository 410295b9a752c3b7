package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import org.jspecify.annotations.Nullable;

/// Rows that are computed from their number alone.
abstract class ComputedSource implements MorselSource {
  private static final int MORSEL_ROWS = 32 * Chunk.MAX_ROWS;

  private final long rowCount;
  private final long morselRows;

  ComputedSource(long rowCount) {
    this.rowCount = rowCount;
    morselRows = Math.max(MORSEL_ROWS, Math.ceilDiv(rowCount, 1 << 30));
  }

  abstract Chunk rows(long first, int count, TaskContext task);

  @Override
  public final int open(TaskContext task) {
    return (int) Math.ceilDiv(rowCount, morselRows);
  }

  @Override
  public final Reader newReader(TaskContext task) {
    return new Reader() {
      private long nextRow;
      private long rowsLeft;

      @Override
      public void start(int morsel) {
        nextRow = morsel * morselRows;
        rowsLeft = Math.min(morselRows, rowCount - nextRow);
      }

      @Override
      public @Nullable Chunk next() {
        int count = (int) Math.min(rowsLeft, Chunk.MAX_ROWS);
        nextRow += count;
        rowsLeft -= count;
        return count == 0 ? null : rows(nextRow - count, count, task);
      }
    };
  }
}
