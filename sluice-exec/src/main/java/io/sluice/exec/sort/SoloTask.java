package io.sluice.exec.sort;

import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.PartTask;
import io.sluice.exec.spi.TaskContext;

/// A [PartTask] whose work stays on its thread.
public final class SoloTask extends PartTask {
  public SoloTask(TaskContext task) {
    super(task);
  }

  @Override
  public void parallel(int jobCount, Job job) {
    Jobs.run(this, jobCount, false, job);
  }

  @Override
  public int threads() {
    return 1;
  }
}
