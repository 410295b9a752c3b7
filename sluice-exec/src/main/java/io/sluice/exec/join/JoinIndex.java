package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds build rows by some of a join's keys.
///
/// @param buildKeys the key columns of every build row
record JoinIndex(List<Plan.JoinKey> keys, Chunk buildKeys, KeyWords words, WordTable table) {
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
        table = needsRows ? new RankedBitmap(bitmap, build, task, lease) : bitmap;
      } else {
        table = new TaggedHashTable(build, task, lease);
      }
      return new JoinIndex(keys, buildKeys, keyWords, table);
    }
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
    return JoinMemory.capacity(rowCount) * (3 * Long.BYTES + Integer.BYTES + Long.BYTES / 4);
  }

  /// With rows, each block has a rank too, and each row a head and a successor.
  private static long bitmapBytes(KeyRange range, long rowCount, boolean needsRows) {
    long blocks = JoinMemory.capacity(KeyBitmap.blockCount(range));
    return blocks * Long.BYTES
        + (needsRows ? (blocks + 2 * JoinMemory.capacity(rowCount)) * Integer.BYTES : 0);
  }
}
