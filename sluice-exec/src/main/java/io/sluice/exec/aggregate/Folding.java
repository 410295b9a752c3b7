package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import java.util.function.Function;

/// Merges listed rows, or listed states, into one call's folds, a chunk's worth at a time.
final class Folding implements GroupResults {
  private final StateLayout layout;
  private final TaskContext task;
  private final Lease lease;
  private final Accumulators accumulators;
  private final Function<Chunk, Vector> formula;
  private final int[] pendingRows;
  private final int[] pendingGroups;
  private int pendingCount;
  private Chunk source = new Chunk(new Vector[0], 0);
  private boolean isSourceOfStates;
  private Chunk emptyStates = source;
  private int groupCount;
  private int nextGroup;

  Folding(AggregateCall call, StateLayout layout, TaskContext task) {
    this.layout = layout;
    this.task = task;
    lease = task.query().newLease();
    accumulators = new Accumulators(layout, lease);
    formula = Formula.of(call, layout.slotsOfCall(0), task);
    pendingRows = lease.ints(Chunk.MAX_ROWS);
    pendingGroups = lease.ints(Chunk.MAX_ROWS);
  }

  @Override
  public void begin(int groupCount) {
    this.groupCount = groupCount;
    nextGroup = 0;
    pendingCount = 0;
    accumulators.clear();
    if (emptyStates.rowCount() < groupCount) {
      emptyStates = layout.emptyStates(groupCount);
    }
    addStates(new Chunk(emptyStates.columns(), groupCount));
  }

  @Override
  public void add(Chunk arguments, int[] rows, int from, int to) {
    readFrom(arguments, false);
    for (int i = from; i < to; i++) {
      add(rows[i], nextGroup);
    }
    nextGroup++;
  }

  /// Names what the rows to come are rows of: the call's arguments, or states.
  void readFrom(Chunk rows, boolean areStates) {
    if (rows != source) {
      flush();
      source = rows;
      isSourceOfStates = areStates;
    }
  }

  void addRange(int from, int to, int group) {
    for (int row = from; row < to; row++) {
      add(row, group);
    }
  }

  /// Merges each row into the group of its number.
  void addStates(Chunk states) {
    addStates(states, Rows.all());
  }

  void addStates(Chunk states, int[] groups) {
    flush();
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    accumulators.add(states, new RowGroups(groups, states.rowCount(), groupCount, scratch));
    scratch.release(mark);
  }

  /// One for each group, in the task's scratch.
  Chunk states() {
    flush();
    return accumulators.withStates(new Chunk(new Vector[0], groupCount), 0, task.scratch());
  }

  @Override
  public Vector results() {
    return formula.apply(states());
  }

  @Override
  public Vector ofLargeGroup(SpilledArguments arguments) {
    Scratch scratch = task.scratch();
    begin(1);
    arguments.forEach(
        chunk ->
            accumulators.add(
                layout.statesOf(chunk, scratch),
                new RowGroups(Rows.firstRowRepeated(), chunk.rowCount(), 1, scratch)));
    return results().copy(0, 1, lease);
  }

  @Override
  public void close() {
    lease.close();
  }

  private void add(int row, int group) {
    pendingRows[pendingCount] = row;
    pendingGroups[pendingCount++] = group;
    if (pendingCount == Chunk.MAX_ROWS) {
      flush();
    }
  }

  private void flush() {
    if (pendingCount == 0) {
      return;
    }
    task.checkpoint();
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    Chunk rows = source.gather(pendingRows, pendingCount, scratch);
    accumulators.add(
        isSourceOfStates ? rows : layout.statesOf(rows, scratch),
        new RowGroups(pendingGroups, pendingCount, groupCount, scratch));
    scratch.release(mark);
    pendingCount = 0;
  }
}
