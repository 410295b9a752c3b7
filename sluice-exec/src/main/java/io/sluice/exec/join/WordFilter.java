package io.sluice.exec.join;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;

/// A set of words, or a little more than that.
sealed interface WordFilter permits KeyBitmap, BloomFilter {
  /// Writes the rows whose word may be in the set, ascending, and returns their number. NULL flags
  /// are ignored.
  int select(LongVector words, int count, int[] selected, Scratch scratch);
}
