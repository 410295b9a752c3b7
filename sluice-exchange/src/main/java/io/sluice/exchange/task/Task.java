package io.sluice.exchange.task;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Blocking code that computes only while it holds one of its group's permits.
///
/// It is stopped by a flag and never by an interrupt, which would close a shared file.
public final class Task implements Waiter {
  /// Long enough to hide the cost of a hand-off between threads.
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  enum State {
    NEW,
    READY,
    RUNNING,
    WAITING,
    ENDED
  }

  private final TaskGroup group;
  private final Supplier<Urgency> urgency;
  final Consumer<Task> body;

  /// Changed under the group's lock.
  volatile State state = State.NEW;

  /// Whether a wake-up came while it ran. Guarded by the group's lock.
  boolean isSignalled;

  volatile @Nullable Thread thread;
  private volatile boolean isStopped;
  private volatile Urgency lastSeen = Urgency.NONE;
  private long turnStartNanos;

  /// Set while it runs, if its group times its tasks.
  @Nullable Stopwatch stopwatch;

  Task(TaskGroup group, Supplier<Urgency> urgency, Consumer<Task> body) {
    this.group = group;
    this.urgency = urgency;
    this.body = body;
  }

  @Override
  public Urgency urgency() {
    // Reset first, so that a rise during the reading is never taken for one that was seen.
    lastSeen = Urgency.NONE;
    Urgency current = urgency.get();
    lastSeen = current;
    return current;
  }

  @Override
  public void wake() {
    group.wake(this);
  }

  /// Wakes the task if it would now decide otherwise than when it last chose to wait.
  public void demandChanged() {
    if (urgency.get().compareTo(lastSeen) > 0) {
      wake();
    }
  }

  /// Gives up the permit until [#wake]. It may return early, so callers check their condition.
  public void await() {
    throwIfStopped();
    awaitEvenIfStopped();
    throwIfStopped();
  }

  /// Like [#await], for a task that must not unwind yet because others still use its memory.
  public void awaitEvenIfStopped() {
    if (group.suspend(this)) {
      parkUntilRunning();
    }
  }

  /// Throws [TaskStopped] if the task should stop, and lets a ready task have a turn.
  public void checkpoint() {
    if (group.hasReadyTasks() && System.nanoTime() - turnStartNanos > TURN_NANOS) {
      group.requeue(this);
      parkUntilRunning();
    }
    throwIfStopped();
  }

  public void stop() {
    isStopped = true;
    wake();
  }

  void begin() {
    thread = Thread.currentThread();
    turnStartNanos = System.nanoTime();
  }

  private void throwIfStopped() {
    if (isStopped) {
      throw new TaskStopped();
    }
  }

  private void parkUntilRunning() {
    if (stopwatch != null) {
      stopwatch.pause();
    }
    boolean wasInterrupted = false;
    while (state != State.RUNNING) {
      LockSupport.park(this);
      wasInterrupted |= Thread.interrupted();
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
    if (stopwatch != null) {
      stopwatch.resume();
    }
    turnStartNanos = System.nanoTime();
  }
}
