package io.sluice.exec.pipeline;

import io.sluice.exec.spi.TaskContext;
import java.util.List;

/// The tasks of one pipeline, which can wait for each other. The wait ends as soon as none of them
/// is at work, so it cannot hang, wherever each of them waits.
final class Crew {
  private int working;
  private int waiting;
  private Gate reunion = new Gate(List.of());

  synchronized void add() {
    working++;
  }

  /// A task has ended.
  void remove() {
    pause(0);
  }

  void await(TaskContext task) {
    LateStage.await(pause(1), task);
  }

  private Gate pause(int returning) {
    Gate gate;
    synchronized (this) {
      gate = reunion;
      waiting += returning;
      if (--working > 0 || waiting == 0) {
        return gate;
      }
      working = waiting;
      waiting = 0;
      reunion = new Gate(List.of());
    }
    gate.open();
    return gate;
  }
}
