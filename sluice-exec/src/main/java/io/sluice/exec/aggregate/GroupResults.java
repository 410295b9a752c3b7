package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;

/// One call's results for up to a chunk's worth of groups whose rows are listed. It serves one
/// task.
sealed interface GroupResults extends AutoCloseable permits Collecting, Folding {
  static GroupResults of(AggregateCall call, TaskContext task) {
    return Aggregates.method(call.function()) instanceof Method.Collected
        ? new Collecting(call, task)
        : new Folding(call, StateLayout.of(call), task);
  }

  /// Forgets earlier groups.
  void begin(int groupCount);

  /// Takes the next group: the rows that `rows` lists from `from` up to `to`.
  void add(Chunk arguments, int[] rows, int from, int to);

  /// Good until the task's scratch is popped, or the next groups begin.
  Vector results();

  /// In place of all the above, the result of a single group. It is good until [#close].
  Vector ofLargeGroup(SpilledArguments arguments);

  @Override
  void close();
}
