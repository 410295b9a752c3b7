package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.List;

/// The order that sort keys give to rows.
record RowOrder(List<SortColumn> keys) {
  static RowOrder of(List<SortKey> keys, List<Column> columns) {
    return new RowOrder(
        keys.stream()
            .map(
                key ->
                    new SortColumn(
                        Rows.position(key.column(), columns),
                        ValueOrder.of(key.column().type()),
                        key.descending(),
                        key.nullsFirst()))
            .toList());
  }

  /// Compares by the keys from `firstKey` on.
  int compare(Chunk left, int leftRow, Chunk right, int rightRow, int firstKey) {
    int order = 0;
    for (int key = firstKey; order == 0 && key < keys.size(); key++) {
      order = keys.get(key).compare(left, leftRow, right, rightRow);
    }
    return order;
  }

  /// See [SortColumn#prefixes].
  long[] prefixes(Chunk chunk, Allocator allocator) {
    return keys.isEmpty() ? Rows.zeros().values() : keys.getFirst().prefixes(chunk, allocator);
  }

  /// Whether rows with equal prefixes tie on the first key, and there is a second.
  boolean prefixesTellTies(Chunk chunk) {
    return keys.size() > 1
        && keys.getFirst().isOneWord()
        && chunk.column(keys.getFirst().position()).nulls() == null;
  }
}
