package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.Rows;
import java.util.List;
import java.util.stream.IntStream;

/// Merges neighbouring rows with equal keys, which needs no table.
final class RunCollapser {
  private static final int[] PREVIOUS_ROWS =
      IntStream.range(0, Chunk.MAX_ROWS).map(row -> Math.max(row - 1, 0)).toArray();

  /// After a chunk that has few runs to collapse, this many pass unexamined.
  private static final int CHUNKS_TO_SKIP = 15;

  private final StateLayout layout;
  private final Accumulators accumulators;
  private int chunksToSkip;

  RunCollapser(StateLayout layout, Lease lease) {
    this.layout = layout;
    accumulators = new Accumulators(layout, lease);
  }

  int countRuns(Chunk states, Scratch scratch) {
    int count = states.rowCount();
    return findRuns(states, scratch.ints(count), scratch.ints(count + 1), scratch);
  }

  /// The same groups in fewer rows, or the very chunk if that would gain little.
  Chunk collapse(Chunk states, Scratch scratch) {
    if (chunksToSkip > 0) {
      chunksToSkip--;
      return states;
    }
    int count = states.rowCount();
    int[] runs = scratch.ints(count);
    int[] starts = scratch.ints(count + 1);
    int runCount = findRuns(states, runs, starts, scratch);
    if (runCount > count - count / 4) {
      chunksToSkip = CHUNKS_TO_SKIP;
      return states;
    }
    accumulators.clear();
    accumulators.add(states, new RowGroups(runs, count, runCount, scratch));
    return accumulators.withStates(
        layout.keysOf(states).gather(starts, runCount, scratch), 0, scratch);
  }

  /// Writes each row's run and each run's first row, and returns the number of runs.
  private int findRuns(Chunk states, int[] runs, int[] starts, Scratch scratch) {
    int count = states.rowCount();
    List<SqlType> types = layout.keyTypes();
    if (types.size() == 1
        && types.getFirst().comparesAsLong()
        && states.column(0) instanceof LongVector key
        && key.nulls() == null) {
      return findRunsOfLongs(key.values(), count, runs, starts);
    }
    boolean[] beginsRun = Rows.newFlags(count, scratch);
    beginsRun[0] = true;
    for (int column = 0; column < types.size(); column++) {
      Vector key = states.column(column);
      KeyEquality.markDifferent(
          types.get(column), key, Rows.all(), key, PREVIOUS_ROWS, count, beginsRun);
    }
    int runCount = 0;
    for (int row = 0; row < count; row++) {
      starts[runCount] = row;
      runCount += beginsRun[row] ? 1 : 0;
      runs[row] = runCount - 1;
    }
    return runCount;
  }

  private static int findRunsOfLongs(long[] keys, int count, int[] runs, int[] starts) {
    long previous = ~keys[0];
    int runCount = 0;
    for (int row = 0; row < count; row++) {
      long difference = keys[row] ^ previous;
      previous = keys[row];
      starts[runCount] = row;
      runCount += (int) ((difference | -difference) >>> 63);
      runs[row] = runCount - 1;
    }
    return runCount;
  }
}
