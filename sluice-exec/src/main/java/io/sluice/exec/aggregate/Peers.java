package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.exec.sort.SortColumn;
import io.sluice.plan.SortKey;
import java.util.List;

/// Compares rows by runs of neighbouring columns, one for each sort key.
record Peers(List<SortColumn> keys) {
  static Peers of(List<SortKey> keys) {
    return new Peers(
        keys.stream()
            .map(
                key ->
                    new SortColumn(
                        0, ValueOrder.of(key.column().type()), key.descending(), key.nullsFirst()))
            .toList());
  }

  /// Negative if the left row, read from its first column on, comes before the right one.
  int compare(Chunk rows, int leftColumn, int leftRow, int rightColumn, int rightRow) {
    int order = 0;
    for (int key = 0; order == 0 && key < keys.size(); key++) {
      Vector left = rows.column(leftColumn + key);
      order = keys.get(key).compareValues(left, leftRow, rows.column(rightColumn + key), rightRow);
    }
    return order;
  }

  /// The same for rows of two chunks, read from their first columns on.
  int compare(Chunk left, int leftRow, Chunk right, int rightRow) {
    int order = 0;
    for (int key = 0; order == 0 && key < keys.size(); key++) {
      order = keys.get(key).compareValues(left.column(key), leftRow, right.column(key), rightRow);
    }
    return order;
  }
}
