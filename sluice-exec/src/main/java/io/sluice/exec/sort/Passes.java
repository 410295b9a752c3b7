package io.sluice.exec.sort;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.spi.TaskContext;

/// Parallel passes over the numbered rows of a table.
public final class Passes {
  private static final int JOB_ROWS = 16 * Chunk.MAX_ROWS;

  private Passes() {}

  /// The work on at most a chunk's length of rows. The scratch is popped after it.
  @FunctionalInterface
  public interface Step {
    void run(int from, int count, TaskContext task);
  }

  /// Each step begins at a multiple of [Chunk#MAX_ROWS].
  public static void over(int rowCount, TaskContext task, Step step) {
    Jobs.run(
        task,
        Math.ceilDiv(rowCount, JOB_ROWS),
        true,
        (job, worker) -> {
          int end = Math.min(rowCount, (job + 1) * JOB_ROWS);
          int mark = worker.scratch().mark();
          for (int from = job * JOB_ROWS; from < end; from += Chunk.MAX_ROWS) {
            worker.checkpoint();
            step.run(from, Math.min(Chunk.MAX_ROWS, end - from), worker);
            worker.scratch().release(mark);
          }
        });
  }
}
