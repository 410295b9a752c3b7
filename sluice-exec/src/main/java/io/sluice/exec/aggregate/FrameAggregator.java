package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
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
/// folds logarithmic time ([StateTree]). Rows on disk add logarithmic time for a page
/// ([PagedFrames]). An aggregate that collects its rows reads them all.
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
  private @Nullable Function<TaskContext, Reader> collected;
  private @Nullable SpilledRows nodeFile;
  private @Nullable Function<TaskContext, FrameStates> states;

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
      collected = new CollectedFrames(call, arguments, skipped, lease)::newReader;
      return;
    }
    states = inMemory(call, StateLayout.of(call), arguments, skipped, lease);
  }

  /// Takes rows that lie on disk. A reader's memory then lies in its task's leases.
  public void load(PagedArguments arguments, WorkArea area) {
    if (Aggregates.method(call.function()) instanceof Method.Collected) {
      collected = task -> new PagedCollection(call, arguments, task);
    } else {
      nodeFile = area.newRows();
      states = new PagedFrames(call, arguments, nodeFile)::newReader;
    }
  }

  static Function<TaskContext, FrameStates> inMemory(
      AggregateCall call,
      StateLayout layout,
      Chunk arguments,
      boolean @Nullable [] skipped,
      Lease lease) {
    LaneFrames lanes = LaneFrames.of(layout, arguments, skipped, lease);
    return lanes != null
        ? lanes::newReader
        : new StateTree(call, layout, arguments, skipped, lease)::newReader;
  }

  /// The state of the loaded rows before `end`, as one row on the heap. Only for a call of folds.
  public Chunk stateUpTo(int end, TaskContext task) {
    try (FrameStates reader = requireNonNull(states).apply(task)) {
      Frames frame = new Frames(new int[][] {{0}}, new int[][] {{end}}, 1);
      RowBuffer state = new RowBuffer(StateLayout.of(call).types(), Allocator.HEAP, 1);
      state.append(reader.compute(frame));
      return state.view();
    }
  }

  /// From now on, every frame must be one piece that begins with the first row.
  public void add(Carry carry, TaskContext task) {
    if (!carry.before().isEmpty() || !carry.byEnd().isEmpty()) {
      CarriedFrames carried = new CarriedFrames(call, StateLayout.of(call), carry, task);
      Function<TaskContext, FrameStates> own = requireNonNull(states);
      states = worker -> carried.around(own.apply(worker), worker);
    }
  }

  /// Any number of tasks may read at once.
  public Reader newReader(TaskContext task) {
    if (collected != null) {
      return collected.apply(task);
    }
    FrameStates reader = requireNonNull(states).apply(task);
    Function<Chunk, Vector> formula = Formula.of(call, StateLayout.of(call).slotsOfCall(0), task);
    return new Reader() {
      @Override
      public Vector compute(Frames frames) {
        return formula.apply(reader.compute(frames));
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  @Override
  public void close() {
    if (nodeFile != null) {
      nodeFile.close();
    }
    lease.close();
  }
}
