package io.sluice.exec.join;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import org.jspecify.annotations.Nullable;

/// Leads from a word to the chain of build rows that have it. Immutable once built.
sealed interface WordTable permits KeyBitmap, DirectTable, RankedBitmap, TaggedHashTable {
  /// Ends a chain.
  int NO_ROW = -1;

  /// Writes the probe rows whose word is present, ascending, with the first build row of each, and
  /// returns their number. NULL flags are ignored.
  ///
  /// @param expectsMisses whether most words are likely to be absent
  int find(
      LongVector words,
      int count,
      int[] probeRows,
      int[] heads,
      boolean expectsMisses,
      Scratch scratch);

  /// Each build row's successor in its chain, or null when no chain has two rows.
  int @Nullable [] nextRows();

  /// A test that passes every word in the table.
  WordFilter filter();

  /// Moves the heads that are rows to the front, and writes their probe rows beside them.
  static int dropMisses(int[] candidates, int count, int[] probeRows, int[] heads) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      int head = heads[i];
      probeRows[found] = candidates[i];
      heads[found] = head;
      found += ~head >>> 31;
    }
    return found;
  }
}
