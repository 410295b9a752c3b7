package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import java.util.List;

/// Remembers rows, to tell which of those that come later are new. For one thread.
public final class DistinctRows {
  private final GroupKeys keys;

  public DistinctRows(List<SqlType> types, Lease lease) {
    keys = new GroupKeys(types, lease);
  }

  /// The first occurrence of each row that has not come before.
  public Chunk retainNew(Chunk rows, Scratch scratch) {
    int known = keys.keys().rowCount();
    int[] groups = keys.assign(rows, scratch);
    boolean[] isTaken = new boolean[keys.keys().rowCount() - known];
    int[] kept = scratch.ints(rows.rowCount());
    int count = 0;
    for (int row = 0; row < rows.rowCount(); row++) {
      if (groups[row] >= known && !isTaken[groups[row] - known]) {
        isTaken[groups[row] - known] = true;
        kept[count++] = row;
      }
    }
    return rows.gather(kept, count, scratch);
  }
}
