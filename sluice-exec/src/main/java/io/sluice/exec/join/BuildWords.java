package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.KeyRange;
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

  /// The same rows with their words mixed into hashes.
  BuildWords hashed(Lease lease) {
    long[] hashes = lease.longs(rowCount);
    KeyHashes.mix(words.values(), 0, rowCount, hashes);
    return new BuildWords(new LongVector(hashes, words.nulls()), rowCount);
  }

  /// Hands over the rows whose word is at most `span` above `first`, read as unsigned. The last row
  /// comes first, so that chains built by prepending ascend.
  void forEachOwned(long first, long span, TaskContext task, BlockAction action) {
    int[] rows = task.scratch().ints(Chunk.MAX_ROWS);
    for (int to = rowCount; to > 0; to -= Chunk.MAX_ROWS) {
      task.checkpoint();
      action.accept(rows, selectOwned(Math.max(0, to - Chunk.MAX_ROWS), to, first, span, rows));
    }
  }

  /// The same for one of equal ranges of all words.
  void forEachOwnedHash(int owner, int ownerCount, TaskContext task, BlockAction action) {
    long span = -1L >>> Integer.numberOfTrailingZeros(ownerCount);
    forEachOwned(owner * (span + 1), span, task, action);
  }

  private int selectOwned(int from, int to, long first, long span, int[] rows) {
    long[] values = words.values();
    int count = 0;
    for (int row = to - 1; row >= from; row--) {
      rows[count] = row;
      count += KeyRange.covers(first, span, values[row]);
    }
    return Loops.dropNulls(words.nulls(), rows, count);
  }
}
