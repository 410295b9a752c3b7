package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.spi.TaskContext;

/// The words of a build side, where a NULL word's row is left out of the table.
///
/// Threads fill a table without locks by each owning a range of words, and so a part of the table.
record BuildWords(LongVector words, int rowCount) {
  private static final int MIN_ROWS_PER_OWNER = 1 << 16;

  /// Every owner reads all the words, so more owners would gain little.
  private static final int MAX_OWNERS = 8;

  @FunctionalInterface
  interface BlockAction {
    void accept(int[] rows, int count);
  }

  /// A power of two.
  int ownerCount(TaskContext task) {
    int threads = Math.min(task.query().threads(), MAX_OWNERS);
    return Integer.highestOneBit(Math.clamp(rowCount / MIN_ROWS_PER_OWNER, 1, threads));
  }

  /// The number of rows that are not left out.
  int keyedCount() {
    boolean[] nulls = words.nulls();
    int count = rowCount;
    for (int row = 0; nulls != null && row < rowCount; row++) {
      count -= nulls[row] ? 1 : 0;
    }
    return count;
  }

  /// Whether every word is greater than the one before, and none is NULL.
  boolean ascends() {
    long[] values = words.values();
    int row = 1;
    while (row < rowCount && values[row - 1] < values[row]) {
      row++;
    }
    return row >= rowCount && keyedCount() == rowCount;
  }

  /// The same rows with their words mixed into hashes.
  BuildWords hashed(TaskContext task, Lease lease) {
    long[] hashes = lease.longs(rowCount);
    Jobs.run(
        task,
        Math.ceilDiv(rowCount, MIN_ROWS_PER_OWNER),
        true,
        (job, _) ->
            KeyHashes.mix(
                words.values(),
                job * MIN_ROWS_PER_OWNER,
                Math.min(rowCount, (job + 1) * MIN_ROWS_PER_OWNER),
                hashes));
    return new BuildWords(new LongVector(hashes, words.nulls()), rowCount);
  }

  /// Hands over the rows whose word is at most `span` above `first`. No two words may be 2^31
  /// apart. The last row comes first, so that chains built by prepending ascend.
  void forEachOwned(long first, long span, TaskContext task, BlockAction action) {
    int[] rows = task.scratch().ints(Chunk.MAX_ROWS);
    for (int to = rowCount; to > 0; to -= Chunk.MAX_ROWS) {
      task.checkpoint();
      action.accept(rows, selectOwned(Math.max(0, to - Chunk.MAX_ROWS), to, first, span, rows));
    }
  }

  private int selectOwned(int from, int to, long first, long span, int[] rows) {
    long[] values = words.values();
    int last = (int) Math.min(span, Integer.MAX_VALUE);
    int count = 0;
    for (int row = to - 1; row >= from; row--) {
      rows[count] = row;
      int distance = (int) (values[row] - first);
      count += ~(distance | last - distance) >>> 31;
    }
    return Loops.dropNulls(words.nulls(), rows, count);
  }
}
