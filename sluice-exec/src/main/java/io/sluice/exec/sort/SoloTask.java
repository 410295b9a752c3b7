package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SessionClock;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;

/// A task's context for one piece of work that stays on its thread. Closing it frees every lease
/// that the work took, and it can then be used again.
public final class SoloTask implements TaskContext, QueryContext, AutoCloseable {
  private final TaskContext task;

  /// They are the outer context's, so that a failure frees them too.
  private final List<Lease> leases = new ArrayList<>();

  private int usedLeases;

  public SoloTask(TaskContext task) {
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
    Jobs.run(this, jobCount, false, job);
  }

  @Override
  public int threads() {
    return 1;
  }

  @Override
  public MemoryAccount memory() {
    return task.query().memory();
  }

  @Override
  public Lease newLease() {
    if (usedLeases == leases.size()) {
      leases.add(task.query().newLease());
    }
    return leases.get(usedLeases++);
  }

  @Override
  public SessionClock clock() {
    return task.query().clock();
  }

  @Override
  public void close() {
    leases.forEach(Lease::close);
    usedLeases = 0;
  }
}
