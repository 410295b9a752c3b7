package io.sluice.exchange.task;

/// Unwinds a task whose work is no longer wanted. It is not a failure.
public final class TaskStopped extends RuntimeException {
  public TaskStopped() {
    super(null, null, false, false);
  }
}
