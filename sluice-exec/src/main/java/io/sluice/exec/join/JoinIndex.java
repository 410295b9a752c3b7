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
  static JoinIndex build(
      List<Plan.JoinKey> keys,
      Chunk buildKeys,
      boolean @Nullable [] excluded,
      boolean needsRows,
      TaskContext task,
      Lease lease) {
    int rowCount = buildKeys.rowCount();
    KeyWords keyWords = new KeyWords(keys, buildKeys);
    Lease work = task.query().newLease();
    LongVector words = keyWords.ofBuild(buildKeys, task, work);
    words = words.withNulls(Nulls.union(words.nulls(), excluded, rowCount, work));
    BuildWords build = new BuildWords(words, rowCount);
    KeyRange range = KeyRange.measure(words, rowCount);
    WordTable table;
    if (keyWords.isExact() && KeyBitmap.suits(range, rowCount)) {
      KeyBitmap bitmap = new KeyBitmap(build, range, task, lease);
      table = needsRows ? new RankedBitmap(bitmap, build, task, lease) : bitmap;
    } else {
      table = new TaggedHashTable(build, task, lease);
    }
    work.close();
    return new JoinIndex(keys, buildKeys, keyWords, table);
  }
}
