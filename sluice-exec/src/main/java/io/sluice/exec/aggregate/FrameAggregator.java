package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Ids;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Computes one aggregate over the frames of a window.
///
/// Counts, sums and extremes of one lane take constant time for a frame ([LaneFrames]), and other
/// folds logarithmic time ([StateTree]). An aggregate that collects its rows reads them all.
public final class FrameAggregator implements AutoCloseable {
  /// One task's way to results.
  public interface Reader extends AutoCloseable {
    /// One value for each frame, good until the task's scratch is popped or the next call.
    Vector compute(Frames frames);

    @Override
    default void close() {}
  }

  private final AggregateCall call;
  private final Lease lease;
  private @Nullable Function<TaskContext, Reader> readers;

  public FrameAggregator(
      FunctionId function,
      List<SqlType> argumentTypes,
      SqlType resultType,
      Position position,
      TaskContext task) {
    Ids ids = new Ids();
    call =
        new AggregateCall(
            ids.newColumn(function.name(), resultType),
            function,
            argumentTypes.stream().map(type -> ids.newColumn("argument", type)).toList(),
            false,
            null,
            List.of(),
            List.of(),
            position);
    lease = task.query().newLease();
  }

  /// Takes the rows that frames index, however many. They are not copied.
  ///
  /// @param filter only rows where it is true count
  public void load(Chunk arguments, @Nullable Vector filter) {
    lease.close();
    Method method = Aggregates.method(call.function());
    boolean[] skipped =
        RowStates.skipped(method.needed(arguments), filter, arguments.rowCount(), lease);
    if (method instanceof Method.Collected) {
      readers = new CollectedFrames(call, arguments, skipped, lease)::newReader;
      return;
    }
    StateLayout layout = StateLayout.of(call);
    LaneFrames lanes = LaneFrames.of(call, layout, arguments, skipped, lease);
    readers =
        lanes != null
            ? lanes::newReader
            : new StateTree(call, layout, arguments, skipped, lease)::newReader;
  }

  /// Any number of tasks may read at once.
  public Reader newReader(TaskContext task) {
    return requireNonNull(readers).apply(task);
  }

  @Override
  public void close() {
    lease.close();
  }
}
