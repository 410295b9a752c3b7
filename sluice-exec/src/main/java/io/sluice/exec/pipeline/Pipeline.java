package io.sluice.exec.pipeline;

import io.sluice.exchange.Frontier;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/// Runs a branch over a source, with as many tasks as the source and the query allow.
public final class Pipeline {
  private final Workers workers;
  private final Source source;
  private final Branch branch;
  private final int maxTasks;
  private final Frontier frontier = new Frontier();
  private final Crew crew = new Crew();
  private final List<PipelineTask> tasks = new CopyOnWriteArrayList<>();
  private final AtomicBoolean isStarted = new AtomicBoolean();
  private final AtomicBoolean isSourceClosed = new AtomicBoolean();
  private final AtomicInteger unfinishedTasks = new AtomicInteger(1);
  private final AtomicInteger runningTasks = new AtomicInteger();
  private volatile boolean isStopped;

  public Pipeline(Workers workers, Source source, Branch branch, int maxTasks) {
    this.workers = workers;
    this.source = source;
    this.branch = branch;
    this.maxTasks = maxTasks;
  }

  /// Starts once the gates are open, and stops as soon as its rows are not wanted.
  public void startAfter(List<Gate> prerequisites) {
    branch.onDemandChange(this::demandChanged);
    Gate.whenAllOpen(
        prerequisites,
        () -> {
          if (!isStarted.getAndSet(true)) {
            spawn(true);
          }
        });
    demandChanged();
  }

  /// How many tasks it started.
  public int taskCount() {
    return tasks.size();
  }

  /// From 0 to 1. Any thread may ask.
  public double fractionDone() {
    return isSourceClosed.get() ? 1 : source.fractionRead();
  }

  /// Frees the source, once no task can run any more.
  public void close() {
    if (!isSourceClosed.getAndSet(true)) {
      source.close();
    }
  }

  /// Any rise of demand, and any change of the task that holds the minimum, comes through here.
  void demandChanged() {
    if (branch.isWanted()) {
      tasks.forEach(task -> task.task().demandChanged());
      return;
    }
    isStopped = true;
    tasks.forEach(task -> task.task().stop());
    if (!isStarted.getAndSet(true)) {
      close();
    }
  }

  private void spawn(boolean isFirst) {
    PipelineTask task = new PipelineTask(this, branch, frontier);
    task.bind(workers.newTask(task::urgency, crew, worker -> run(task, worker, isFirst)));
    runningTasks.incrementAndGet();
    crew.add();
    tasks.add(task);
    workers.submit(task.task());
  }

  private void run(PipelineTask task, Worker worker, boolean isFirst) {
    try {
      if (isStopped) {
        return;
      }
      worker.checkpoint();
      if (isFirst) {
        int count = Math.clamp(source.open(worker), 1, Math.min(maxTasks, workers.threads()));
        unfinishedTasks.set(count);
        for (int i = 1; i < count; i++) {
          spawn(false);
        }
      }
      task.run(source, worker);
    } finally {
      crew.remove();
      if (runningTasks.decrementAndGet() == 0) {
        close();
      }
    }
    if (unfinishedTasks.decrementAndGet() == 0) {
      branch.finish(worker);
    }
  }
}
