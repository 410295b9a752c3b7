package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import org.jspecify.annotations.Nullable;

/// Rows that are computed from their number alone.
abstract class ComputedSource implements MorselSource {
  private static final int MORSEL_ROWS = 32 * Chunk.MAX_ROWS;

  /// Fewer rows are not worth a node of their own.
  private static final int LEAST_SHARED_ROWS = 128;

  /// With so many morsels for each node, one more or less does not matter.
  private static final int MANY_TURNS = 16;

  private final long rowCount;
  private long morselRows;

  ComputedSource(long rowCount) {
    this.rowCount = rowCount;
    morselRows = Math.max(MORSEL_ROWS, Math.ceilDiv(rowCount, 1 << 30));
  }

  /// Sizes the morsels so that nodes which take turns at them get equally many rows.
  final MorselSource cutFor(int nodeCount) {
    long turns = Math.max(Math.ceilDiv(rowCount, morselRows * nodeCount), 1);
    if (turns <= MANY_TURNS) {
      morselRows = Math.max(Math.ceilDiv(rowCount, turns * nodeCount), LEAST_SHARED_ROWS);
    }
    return this;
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
