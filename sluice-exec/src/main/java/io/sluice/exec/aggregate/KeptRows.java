package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import org.jspecify.annotations.Nullable;

/// Counts the rows of any range that an aggregate does not skip.
///
/// @param counts how many rows before each are kept, or null if all are
record KeptRows(int @Nullable [] counts) {
  static KeptRows of(boolean @Nullable [] skipped, int rowCount, Allocator allocator) {
    if (skipped == null) {
      return new KeptRows(null);
    }
    int[] counts = allocator.ints(rowCount + 1);
    counts[0] = 0;
    for (int row = 0; row < rowCount; row++) {
      counts[row + 1] = counts[row] + (skipped[row] ? 0 : 1);
    }
    return new KeptRows(counts);
  }

  int before(int row) {
    return counts == null ? row : counts[row];
  }
}
