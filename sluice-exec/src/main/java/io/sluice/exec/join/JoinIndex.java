package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// Finds build rows by some of a join's keys.
///
/// @param buildKeys the key columns of every build row
/// @param hasPureChains whether all rows of a chain have the same key, as they do unless hashes
///   collide
record JoinIndex(
    List<Plan.JoinKey> keys,
    Chunk buildKeys,
    KeyWords words,
    WordTable table,
    boolean hasPureChains) {
  /// Chooses the layout from the keys that came.
  ///
  /// @param excluded build rows to leave out
  /// @param needsRows false if it only matters whether a key is present
  /// @param spareBytes what a bitmap may take, if that is more than a hash table would
  static JoinIndex build(
      List<Plan.JoinKey> keys,
      Chunk buildKeys,
      boolean @Nullable [] excluded,
      boolean needsRows,
      long spareBytes,
      TaskContext task,
      Lease lease) {
    int rowCount = buildKeys.rowCount();
    KeyWords keyWords = new KeyWords(keys, buildKeys);
    try (Lease work = task.query().memory().newLease()) {
      LongVector words = keyWords.ofBuild(buildKeys, task, work);
      words = words.withNulls(Nulls.union(words.nulls(), excluded, rowCount, work));
      BuildWords build = new BuildWords(words, rowCount);
      KeyRange range = KeyRange.measure(words, rowCount);
      WordTable table;
      if (keyWords.isExact()
          && KeyBitmap.suits(range, rowCount)
          && bitmapBytes(range, rowCount, needsRows)
              <= Math.max(hashedBytes(rowCount), spareBytes)) {
        KeyBitmap bitmap = new KeyBitmap(build, range, task, lease);
        table = needsRows ? withRows(bitmap, build, spareBytes, task, lease) : bitmap;
      } else {
        table = new TaggedHashTable(build, spareBytes - hashedBytes(rowCount), task, lease);
      }
      return new JoinIndex(
          keys,
          buildKeys,
          keyWords,
          table,
          keyWords.isExact() || arePure(table, keyWords, buildKeys, words, task));
    }
  }

  private static WordTable withRows(
      KeyBitmap bitmap, BuildWords build, long spareBytes, TaskContext task, Lease lease) {
    boolean ascends = build.ascends();
    return DirectTable.suits(bitmap, build.rowCount(), ascends, spareBytes)
        ? new DirectTable(bitmap, build, task, lease)
        : new RankedBitmap(bitmap, build, ascends, task, lease);
  }

  private static boolean arePure(
      WordTable table, KeyWords keyWords, Chunk keys, LongVector words, TaskContext task) {
    int[] next = table.nextRows();
    AtomicBoolean arePure = new AtomicBoolean(true);
    Jobs.run(
        task,
        next == null ? 0 : Math.ceilDiv(keys.rowCount(), Chunk.MAX_ROWS),
        true,
        (job, worker) -> {
          worker.checkpoint();
          Scratch scratch = worker.scratch();
          int mark = scratch.mark();
          int[] rows = scratch.ints(Chunk.MAX_ROWS);
          int[] successors = scratch.ints(Chunk.MAX_ROWS);
          int count = 0;
          for (int row = job * Chunk.MAX_ROWS;
              row < Math.min(keys.rowCount(), (job + 1L) * Chunk.MAX_ROWS);
              row++) {
            rows[count] = row;
            successors[count] = requireNonNull(next)[row];
            count += successors[count] != WordTable.NO_ROW && !words.isNull(row) ? 1 : 0;
          }
          if (Rows.select(
                  keyWords.differences(keys, rows, keys, successors, count, scratch),
                  true,
                  0,
                  count,
                  rows)
              > 0) {
            arePure.set(false);
          }
          scratch.release(mark);
        });
    return arePure.get();
  }

  /// The most that [#build] takes without spare bytes.
  ///
  /// @param firstKey bounds the values of the first key
  static long peakBytes(
      List<Plan.JoinKey> keys, long rowCount, KeySummary firstKey, boolean needsRows) {
    boolean isOneInteger =
        keys.size() == 1
            && KeyWords.hashedType(keys.getFirst()).comparesAsLong()
            && !(keys.getFirst().nullsEqual() && firstKey.hasNull());
    KeyRange range =
        keys.isEmpty()
            ? new KeyRange(0, 0, false)
            : new KeyRange(firstKey.min(), firstKey.max(), firstKey.hasNull());
    long bytes = hashedBytes(rowCount);
    if ((isOneInteger || keys.isEmpty()) && KeyBitmap.suits(range, rowCount)) {
      bytes = Math.min(bytes, bitmapBytes(range, rowCount, needsRows));
    }
    return isOneInteger ? bytes : bytes + JoinMemory.capacity(rowCount) * Long.BYTES;
  }

  /// Each row has a hash, two slots, a successor and a quarter of a Bloom filter's block.
  private static long hashedBytes(long rowCount) {
    return JoinMemory.capacity(rowCount + 1) * (3 * Long.BYTES + Integer.BYTES + Long.BYTES / 4);
  }

  /// With rows, each block has a rank too, and each row a head and a successor.
  private static long bitmapBytes(KeyRange range, long rowCount, boolean needsRows) {
    long blocks = JoinMemory.capacity(KeyBitmap.blockCount(range));
    return blocks * Long.BYTES
        + (needsRows ? (blocks + 2 * JoinMemory.capacity(rowCount)) * Integer.BYTES : 0);
  }
}
