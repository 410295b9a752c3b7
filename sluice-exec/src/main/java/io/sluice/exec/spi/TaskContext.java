package io.sluice.exec.spi;

import io.sluice.data.memory.Scratch;

/// One task of a pipeline. Only its own thread may use it.
public interface TaskContext {
  QueryContext query();

  Scratch scratch();

  /// Throws if the task should stop, and lets waiting tasks take a turn. The pipeline calls it for
  /// each source chunk; a loop that can run long between two of those calls it too.
  void checkpoint();

  /// Runs the jobs numbered from zero on up to [QueryContext#threads] tasks, and returns when all
  /// have ended. Each job gets the context of the task that runs it.
  void parallel(int jobCount, Job job);

  /// Waits until each other task of the pipeline has ended or waits here too, so that they can
  /// share late work. Only for [Stage#finish].
  default void awaitPeers() {}

  @FunctionalInterface
  interface Job {
    void run(int index, TaskContext task);
  }
}
