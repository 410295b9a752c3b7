package io.sluice.exec.pipeline;

import io.sluice.data.memory.Scratch;
import io.sluice.exchange.task.Task;
import io.sluice.exchange.task.Urgency;
import io.sluice.exec.spi.TaskContext;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A running task, with its scratch memory.
///
/// @param crew null for a task that is no pipeline's
record Worker(Workers query, Task task, Scratch scratch, @Nullable Crew crew)
    implements TaskContext {
  /// Operators get the narrow view, and exchanges need the task behind it.
  static Task taskOf(TaskContext context) {
    return ((Worker) context).task();
  }

  @Override
  public void checkpoint() {
    task.checkpoint();
  }

  @Override
  public void awaitPeers() {
    if (crew != null) {
      crew.await(this);
    }
  }

  @Override
  public void parallel(int jobCount, Job job) {
    AtomicInteger nextJob = new AtomicInteger();
    AtomicInteger unfinished = new AtomicInteger(jobCount);
    Consumer<Worker> takeJobs =
        worker -> {
          for (int index; (index = nextJob.getAndIncrement()) < jobCount; ) {
            worker.checkpoint();
            int mark = worker.scratch().mark();
            job.run(index, worker);
            worker.scratch().release(mark);
            unfinished.decrementAndGet();
          }
        };
    AtomicInteger busyHelpers = new AtomicInteger();
    Consumer<Worker> help =
        worker -> {
          busyHelpers.incrementAndGet();
          try {
            takeJobs.accept(worker);
          } finally {
            if (busyHelpers.decrementAndGet() == 0) {
              task.wake();
            }
          }
        };
    try {
      for (int helper = 1; helper < Math.min(jobCount, query.threads()); helper++) {
        query.submit(query.newTask(() -> Urgency.NONE, null, help));
      }
      takeJobs.accept(this);
      while (unfinished.get() > 0) {
        task.await();
      }
    } finally {
      // A caller that unwinds gives its arrays back to the pool, so no job may outlive the call.
      nextJob.set(jobCount);
      while (busyHelpers.get() > 0) {
        task.awaitEvenIfStopped();
      }
    }
  }
}
