package io.sluice.exec.aggregate;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;

/// Runs a [Collector].
final class Collecting implements GroupResults {
  private static final int ROWS_PER_CHECKPOINT = 1 << 16;

  private final AggregateCall call;
  private final TaskContext task;
  private final Collector collector;
  private final Lease lease;
  private final VectorBuilder results;
  private long uncheckedRows;

  Collecting(AggregateCall call, TaskContext task) {
    this.call = call;
    this.task = task;
    collector =
        ((Method.Collected) Aggregates.method(call.function())).factory().create(call, task);
    lease = task.query().newLease();
    results = VectorBuilder.of(call.output().type(), lease, 1);
  }

  @Override
  public void begin(int groupCount) {
    results.clear();
  }

  @Override
  public void add(Chunk arguments, int[] rows, int from, int to) {
    uncheckedRows += to - from;
    if (uncheckedRows > ROWS_PER_CHECKPOINT) {
      uncheckedRows = 0;
      task.checkpoint();
    }
    int mark = task.scratch().mark();
    try {
      collector.collect(arguments, rows, from, to, results);
    } catch (SluiceException error) {
      throw error.at(call.position().offset());
    }
    task.scratch().release(mark);
  }

  @Override
  public Vector results() {
    return results.build();
  }

  @Override
  public Vector ofLargeGroup(SpilledArguments arguments) {
    int mark = task.scratch().mark();
    try {
      collector.collect(arguments, results);
    } catch (SluiceException error) {
      throw error.at(call.position().offset());
    }
    task.scratch().release(mark);
    return results();
  }

  @Override
  public void close() {
    lease.close();
  }
}
