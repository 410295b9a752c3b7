package io.sluice.exec.pipeline;

import io.sluice.exchange.task.Caller;
import io.sluice.exchange.task.Task;
import io.sluice.exec.spi.TaskContext;
import java.util.List;

/// Holds tasks back until it opens. They wait as tasks do, without their permit.
final class Latch {
  private final Gate gate = new Gate(List.of());
  private volatile boolean isOpen;

  void open() {
    isOpen = true;
    gate.open();
  }

  void await(TaskContext context) {
    Task task = Worker.taskOf(context);
    gate.whenOpen(task::wake);
    while (!isOpen) {
      task.await();
    }
  }

  void awaitAsClient() {
    Caller caller = new Caller();
    gate.whenOpen(caller::wake);
    caller.await();
  }
}
