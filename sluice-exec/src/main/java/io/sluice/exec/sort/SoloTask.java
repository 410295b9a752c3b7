package io.sluice.exec.sort;

import io.sluice.exec.rows.PartTask;
import io.sluice.exec.spi.TaskContext;

/// A [PartTask] whose work stays on its thread.
public final class SoloTask extends PartTask {
  public SoloTask(TaskContext task) {
    super(task, 1);
  }
}
