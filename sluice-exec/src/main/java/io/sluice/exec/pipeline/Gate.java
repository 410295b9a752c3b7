package io.sluice.exec.pipeline;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/// Something that happens once, such as the end of a join's build, and that pipelines start after.
public final class Gate {
  private final List<Branch> keepers;
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
  private volatile boolean isOpen;

  Gate(List<Branch> keepers) {
    this.keepers = keepers;
  }

  /// One that its maker opens, when other nodes have done their part.
  public static Gate ofOtherNodes() {
    return new Gate(List.of());
  }

  public boolean waitsForOtherNodes() {
    return keepers.isEmpty();
  }

  public boolean isOpen() {
    return isOpen;
  }

  /// The branches that have to run for it to open.
  public List<Branch> keepers() {
    return keepers;
  }

  /// Runs the action on the thread that opens the gate, or at once if it is open.
  public void whenOpen(Runnable action) {
    waiting.add(action);
    if (isOpen) {
      runWaiting();
    }
  }

  /// Runs the action once every gate is open.
  public static void whenAllOpen(List<Gate> gates, Runnable action) {
    AtomicInteger closed = new AtomicInteger(gates.size() + 1);
    Runnable countDown =
        () -> {
          if (closed.decrementAndGet() == 0) {
            action.run();
          }
        };
    gates.forEach(gate -> gate.whenOpen(countDown));
    countDown.run();
  }

  public void open() {
    isOpen = true;
    runWaiting();
  }

  private void runWaiting() {
    for (Runnable action; (action = waiting.poll()) != null; ) {
      action.run();
    }
  }
}
