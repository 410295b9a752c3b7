package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;

/// Appends a column that counts rows from one. Its pipeline has one task.
final class RowNumberStage extends ForwardingStage {
  private final Scratch scratch;
  private long rowsSoFar;

  RowNumberStage(TaskContext task, Stage next) {
    super(next);
    scratch = task.scratch();
  }

  /// The rows with one more column, which counts from `first`.
  static Chunk numbered(Chunk rows, long first, Scratch scratch) {
    Vector[] columns = Arrays.copyOf(rows.columns(), rows.columns().length + 1);
    columns[columns.length - 1] = SeriesSource.sequence(first, 1, rows.rowCount(), scratch);
    return new Chunk(columns, rows.rowCount());
  }

  @Override
  public void push(Chunk chunk) {
    next.push(numbered(chunk, rowsSoFar + 1, scratch));
    rowsSoFar += chunk.rowCount();
  }
}
