package io.sluice.exec.rows;

import io.sluice.exec.spi.TaskContext;

/// Runs jobs on other threads only when they are worth the hand-off.
public final class Jobs {
  private Jobs() {}

  public static void run(TaskContext task, int jobCount, boolean isLarge, TaskContext.Job job) {
    if (isLarge && jobCount > 1) {
      task.parallel(jobCount, job);
      return;
    }
    for (int index = 0; index < jobCount; index++) {
      int mark = task.scratch().mark();
      job.run(index, task);
      task.scratch().release(mark);
    }
  }
}
