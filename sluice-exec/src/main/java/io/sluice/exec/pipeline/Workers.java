package io.sluice.exec.pipeline;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SessionClock;
import io.sluice.exchange.task.Task;
import io.sluice.exchange.task.TaskGroup;
import io.sluice.exchange.task.TaskStopped;
import io.sluice.exchange.task.Urgency;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Starts one query's tasks on one node, and holds the memory that they share.
public final class Workers implements QueryContext {
  private final TaskGroup group;
  private final int threads;
  private final MemoryAccount memory;
  private final SessionClock clock;
  private final JavaKernels javaKernels;
  private final boolean cachesFunctions;
  private final Queue<Lease> leases = new ConcurrentLinkedQueue<>();

  public Workers(
      TaskGroup group,
      int threads,
      MemoryAccount memory,
      SessionClock clock,
      JavaKernels javaKernels,
      boolean cachesFunctions) {
    this.group = group;
    this.threads = threads;
    this.memory = memory;
    this.clock = clock;
    this.javaKernels = javaKernels;
    this.cachesFunctions = cachesFunctions;
  }

  @Override
  public int threads() {
    return threads;
  }

  @Override
  public MemoryAccount memory() {
    return memory;
  }

  @Override
  public Lease newLease() {
    Lease lease = memory.newLease();
    leases.add(lease);
    return lease;
  }

  @Override
  public void throwIfStopped() {
    if (group.isStopped()) {
      throw new TaskStopped();
    }
  }

  @Override
  public SessionClock clock() {
    return clock;
  }

  @Override
  public JavaKernels javaKernels() {
    return javaKernels;
  }

  @Override
  public boolean cachesFunctions() {
    return cachesFunctions;
  }

  /// Returns once something waits for the task's next rows, and stops it if nothing ever will.
  public static void awaitDemand(TaskContext context) {
    Task task = Worker.taskOf(context);
    while (task.urgency() == Urgency.NONE) {
      task.await();
    }
  }

  /// Only after the last task has ended.
  public void closeLeases() {
    for (Lease lease; (lease = leases.poll()) != null; ) {
      lease.close();
    }
  }

  Task newTask(Supplier<Urgency> urgency, @Nullable Crew crew, Consumer<Worker> body) {
    return group.newTask(
        urgency,
        task -> {
          try (Scratch scratch = new Scratch(memory)) {
            body.accept(new Worker(this, task, scratch, crew));
          }
        });
  }

  void submit(Task task) {
    group.submit(task);
  }
}
