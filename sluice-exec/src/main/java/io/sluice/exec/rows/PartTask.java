package io.sluice.exec.rows;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SessionClock;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;

/// A task while it works on one part of many. The leases that it takes end with the part, so that
/// they do not add up until the query ends. Once closed, it can serve the next part.
public class PartTask implements TaskContext, QueryContext, AutoCloseable {
  private final TaskContext task;
  private final int threads;

  /// They are the outer context's, so that a failure frees them too.
  private final List<Lease> leases = new ArrayList<>();

  private int usedLeases;

  public PartTask(TaskContext task) {
    this(task, task.query().threads());
  }

  /// @param threads how many its work should plan for
  public PartTask(TaskContext task, int threads) {
    this.threads = threads;
    this.task = task;
  }

  @Override
  public QueryContext query() {
    return this;
  }

  @Override
  public Scratch scratch() {
    return task.scratch();
  }

  @Override
  public void checkpoint() {
    task.checkpoint();
  }

  @Override
  public void parallel(int jobCount, Job job) {
    if (threads == 1) {
      Jobs.run(this, jobCount, false, job);
    } else {
      task.parallel(jobCount, job);
    }
  }

  @Override
  public int threads() {
    return threads;
  }

  @Override
  public MemoryAccount memory() {
    return task.query().memory();
  }

  @Override
  public synchronized Lease newLease() {
    if (usedLeases == leases.size()) {
      leases.add(task.query().newLease());
    }
    return leases.get(usedLeases++);
  }

  @Override
  public boolean cachesFunctions() {
    return task.query().cachesFunctions();
  }

  @Override
  public JavaKernels javaKernels() {
    return task.query().javaKernels();
  }

  @Override
  public SessionClock clock() {
    return task.query().clock();
  }

  @Override
  public synchronized void close() {
    leases.forEach(Lease::close);
    usedLeases = 0;
  }
}
