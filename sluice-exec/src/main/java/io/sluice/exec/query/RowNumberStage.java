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

  @Override
  public void push(Chunk chunk) {
    Vector[] columns = Arrays.copyOf(chunk.columns(), chunk.columns().length + 1);
    columns[columns.length - 1] =
        SeriesSource.sequence(rowsSoFar + 1, 1, chunk.rowCount(), scratch);
    rowsSoFar += chunk.rowCount();
    next.push(new Chunk(columns, chunk.rowCount()));
  }
}
