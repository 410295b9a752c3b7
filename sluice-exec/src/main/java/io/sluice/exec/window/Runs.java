package io.sluice.exec.window;

import io.sluice.data.memory.Scratch;
import io.sluice.exec.rows.Rows;

/// Cuts all positions into numbered runs: partitions, or groups of peers.
abstract sealed class Runs permits MemoryRuns, PagedRuns.Reader {
  abstract int count();

  /// After the last run comes the number of positions.
  abstract int start(int run);

  abstract int runOf(int position);

  /// Sets `isStart[i]` if a run begins at position `from + i`.
  final void markStarts(int from, int size, boolean[] isStart) {
    int run = runOf(from);
    run += start(run) < from ? 1 : 0;
    for (int start; (start = start(run)) < from + size; run++) {
      isStart[start - from] = true;
    }
  }

  /// The run of each of `size` positions.
  final int[] runsOf(int from, int size, Scratch scratch) {
    boolean[] isStart = Rows.newFlags(size, scratch);
    markStarts(from, size, isStart);
    isStart[0] = false;
    int[] runs = scratch.ints(size);
    int run = runOf(from);
    for (int i = 0; i < size; i++) {
      run += isStart[i] ? 1 : 0;
      runs[i] = run;
    }
    return runs;
  }

  /// The start of the run that comes `shift` after each given one.
  final int[] starts(int[] runs, int shift, int size, Scratch scratch) {
    int[] positions = scratch.ints(size);
    for (int i = 0; i < size; i++) {
      positions[i] = start(runs[i] + shift);
    }
    return positions;
  }
}
