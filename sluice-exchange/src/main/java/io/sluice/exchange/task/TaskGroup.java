package io.sluice.exchange.task;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The tasks of one query on one node, and the CPU permits that they take turns with.
///
/// A task gets a thread only with its first permit, and a task that ends passes both on. So threads
/// are never rationed, yet few exist.
public final class TaskGroup {
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition allEnded = lock.newCondition();
  private final Executor executor;
  private final Consumer<Throwable> onFailure;
  private final Set<Task> live = new LinkedHashSet<>();
  private final Deque<Task> ready = new ArrayDeque<>();
  private volatile boolean hasReadyTasks;
  private int freePermits;
  private volatile boolean isStopped;
  private volatile @Nullable LongAdder defaultAccount;

  /// No task runs before [#start]. `onFailure` gets whatever a task throws, except [TaskStopped].
  public TaskGroup(Executor executor, Consumer<Throwable> onFailure) {
    this.executor = executor;
    this.onFailure = onFailure;
  }

  /// Gives each task a [Stopwatch]. Time that no other account claims goes to this one.
  public void timeTasks(LongAdder defaultAccount) {
    this.defaultAccount = defaultAccount;
  }

  public void start(int permits) {
    for (int i = 0; i < permits; i++) {
      grant(locked(this::passPermit));
    }
  }

  /// Starts with one permit, and runs tasks on the calling thread for as long as new ones are
  /// ready.
  public void runHere() {
    run(locked(this::passPermit));
  }

  /// A task that runs once it is submitted.
  public Task newTask(Supplier<Urgency> urgency, Consumer<Task> body) {
    LongAdder account = defaultAccount;
    return new Task(this, urgency, account == null ? body : Stopwatch.timing(body, account));
  }

  /// After [#stop], this does nothing.
  public void submit(Task task) {
    grant(locked(() -> !isStopped && live.add(task) ? schedule(task) : null));
  }

  /// Stops every task, now and to come, without waiting.
  public void stop() {
    List<Task> tasks;
    lock.lock();
    try {
      isStopped = true;
      tasks = List.copyOf(live);
    } finally {
      lock.unlock();
    }
    tasks.forEach(Task::stop);
  }

  public boolean isStopped() {
    return isStopped;
  }

  /// Waits until no task is left. The group must have been started.
  public void awaitEnd() {
    lock.lock();
    try {
      while (!live.isEmpty()) {
        allEnded.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }

  boolean hasReadyTasks() {
    return hasReadyTasks;
  }

  void wake(Task task) {
    grant(
        locked(
            () -> {
              task.isSignalled = task.state != Task.State.WAITING;
              return task.isSignalled ? null : schedule(task);
            }));
  }

  /// Returns false if the task was woken already, and so keeps its permit.
  boolean suspend(Task task) {
    Task next;
    lock.lock();
    try {
      if (task.isSignalled) {
        task.isSignalled = false;
        return false;
      }
      task.state = Task.State.WAITING;
      next = passPermit();
    } finally {
      lock.unlock();
    }
    grant(next);
    return true;
  }

  void requeue(Task task) {
    grant(
        locked(
            () -> {
              task.state = Task.State.READY;
              ready.add(task);
              return passPermit();
            }));
  }

  /// Returns the task if it got a permit.
  private @Nullable Task schedule(Task task) {
    task.state = Task.State.READY;
    ready.add(task);
    hasReadyTasks = true;
    if (freePermits == 0) {
      return null;
    }
    freePermits--;
    return passPermit();
  }

  /// Returns the task that gets the permit, if any is ready.
  private @Nullable Task passPermit() {
    Task next = ready.poll();
    hasReadyTasks = !ready.isEmpty();
    if (next == null) {
      freePermits++;
    } else {
      next.state = Task.State.RUNNING;
    }
    return next;
  }

  private void grant(@Nullable Task task) {
    if (task == null) {
      return;
    }
    Thread thread = task.thread;
    if (thread != null) {
      LockSupport.unpark(thread);
      return;
    }
    try {
      executor.execute(() -> run(task));
    } catch (RuntimeException | OutOfMemoryError noThread) {
      onFailure.accept(noThread);
      grant(locked(() -> end(task)));
    }
  }

  private void run(@Nullable Task first) {
    Task task = first;
    while (task != null && task.thread == null) {
      Task current = task;
      current.begin();
      runBody(current);
      task = locked(() -> end(current));
    }
    grant(task);
  }

  private void runBody(Task task) {
    try {
      task.body.accept(task);
    } catch (Throwable failure) {
      if (!(failure instanceof TaskStopped)) {
        onFailure.accept(failure);
      }
    }
  }

  private @Nullable Task end(Task task) {
    task.state = Task.State.ENDED;
    live.remove(task);
    if (live.isEmpty()) {
      allEnded.signalAll();
    }
    return passPermit();
  }

  private @Nullable Task locked(Supplier<@Nullable Task> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }
}
