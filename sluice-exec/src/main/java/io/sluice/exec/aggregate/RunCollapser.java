package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.Rows;
import java.util.Arrays;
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
    int[] changes = scratch.ints(count);
    Arrays.fill(changes, 0, count, 0);
    changes[0] = 1;
    for (int column = 0; column < layout.keyTypes().size(); column++) {
      markChanges(layout.keyTypes().get(column), states.column(column), count, changes, scratch);
    }
    int runCount = 0;
    for (int row = 0; row < count; row++) {
      starts[runCount] = row;
      runCount += (changes[row] | -changes[row]) >>> 31;
      runs[row] = runCount - 1;
    }
    return runCount;
  }

  /// Sets some bit for each row that differs from the one before. A change too many does no harm.
  private static void markChanges(
      SqlType type, Vector key, int count, int[] changes, Scratch scratch) {
    switch (key) {
      case LongVector longs when key.nulls() == null -> markChanges(longs.values(), count, changes);
      case TextVector(TextEntries entries, int[] codes, boolean[] nulls)
          when entries.isDictionary() && codes != null && nulls == null -> {
        for (int row = 1; row < count; row++) {
          changes[row] |= codes[row] ^ codes[row - 1];
        }
      }
      default -> {
        boolean[] differs = Rows.newFlags(count, scratch);
        KeyEquality.markDifferent(type, key, Rows.all(), key, PREVIOUS_ROWS, count, differs);
        for (int row = 0; row < count; row++) {
          changes[row] |= differs[row] ? 1 : 0;
        }
      }
    }
  }

  private static void markChanges(long[] values, int count, int[] changes) {
    for (int row = 1; row < count; row++) {
      long difference = values[row] ^ values[row - 1];
      changes[row] |= (int) (difference | difference >>> Integer.SIZE);
    }
  }
}
