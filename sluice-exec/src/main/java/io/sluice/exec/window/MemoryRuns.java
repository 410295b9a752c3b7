package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.Passes;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;

/// Runs whose starts lie in an array. Thread-safe.
final class MemoryRuns extends Runs {
  /// Sets `isStart[i]` if a run begins at position `from + i`. The flags come all false.
  @FunctionalInterface
  interface Marker {
    void mark(int from, int count, boolean[] isStart, Scratch scratch);
  }

  /// Each run's first position, and last the number of positions.
  private final int[] starts;

  private final int count;

  private MemoryRuns(int[] starts, int count) {
    this.starts = starts;
    this.count = count;
  }

  static MemoryRuns single(int rowCount) {
    return new MemoryRuns(new int[] {0, rowCount}, 1);
  }

  static MemoryRuns find(int rowCount, Marker marker, TaskContext task, Lease lease) {
    int chunks = Math.ceilDiv(rowCount, Chunk.MAX_ROWS);
    boolean[] isStart = lease.booleans(rowCount);
    int[] runsBefore = lease.ints(chunks + 1);
    Passes.over(
        rowCount,
        task,
        (from, count, worker) -> {
          boolean[] flags = Rows.newFlags(count, worker.scratch());
          marker.mark(from, count, flags, worker.scratch());
          flags[0] |= from == 0;
          System.arraycopy(flags, 0, isStart, from, count);
          runsBefore[from / Chunk.MAX_ROWS + 1] =
              Rows.select(flags, true, 0, count, worker.scratch().ints(count));
        });
    runsBefore[0] = 0;
    for (int chunk = 0; chunk < chunks; chunk++) {
      runsBefore[chunk + 1] += runsBefore[chunk];
    }
    int runCount = runsBefore[chunks];
    int[] starts = lease.ints(runCount + 1);
    starts[runCount] = rowCount;
    Passes.over(
        rowCount,
        task,
        (from, count, worker) -> {
          int[] found = worker.scratch().ints(count);
          int size = Rows.select(isStart, true, from, count, found);
          System.arraycopy(found, 0, starts, runsBefore[from / Chunk.MAX_ROWS], size);
        });
    lease.free(runsBefore);
    lease.free(isStart);
    return new MemoryRuns(starts, runCount);
  }

  @Override
  int count() {
    return count;
  }

  @Override
  int start(int run) {
    return starts[run];
  }

  @Override
  int runOf(int position) {
    int found = Arrays.binarySearch(starts, 0, count, position);
    return found >= 0 ? found : -found - 2;
  }
}
