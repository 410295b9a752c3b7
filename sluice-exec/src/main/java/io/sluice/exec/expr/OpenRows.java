package io.sluice.exec.expr;

import io.sluice.data.vector.Vector;
import java.util.Arrays;

/// The rows whose result is not settled yet, in a construct that tries one thing after another.
final class OpenRows {
  private final Rows rows;
  private final int[] positions;
  private final byte[] isSettled;
  private int count;

  OpenRows(Rows rows) {
    this.rows = rows;
    count = rows.count();
    positions = rows.allPositions();
    isSettled = rows.scratch().bytes(count);
    Arrays.fill(isSettled, 0, count, (byte) 0);
  }

  int count() {
    return count;
  }

  /// Ascending. Settling rows changes the array.
  int[] positions() {
    return positions;
  }

  Vector evaluate(Node node) {
    return node.evaluate(rows.subset(positions, count));
  }

  /// Settles the rows where the predicate is true, writes them and returns their number.
  int settleWhere(Node predicate, int[] settled) {
    int found = rows.select(predicate, positions, count, settled);
    settle(settled, found);
    return found;
  }

  void settle(int[] settled, int settledCount) {
    if (settledCount == 0) {
      return;
    }
    for (int i = 0; i < settledCount; i++) {
      isSettled[settled[i]] = 1;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = positions[i];
      positions[kept] = row;
      kept += isSettled[row] ^ 1;
    }
    count = kept;
  }

  /// Writes every row settled so far, in ascending order, and returns their number.
  int selectSettled(int[] selected) {
    int found = 0;
    for (int row = 0; row < rows.count(); row++) {
      selected[found] = row;
      found += isSettled[row];
    }
    return found;
  }
}
