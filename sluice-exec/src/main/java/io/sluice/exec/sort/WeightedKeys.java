package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.List;
import java.util.stream.Stream;

/// Sampled keys in their order, each of which stands for some number of rows. In a chunk of them,
/// the key columns are followed by that weight.
final class WeightedKeys implements AutoCloseable {
  private final List<SqlType> types;
  private final RowOrder order;
  private final Lease lease;
  private final Chunk table;
  private final int[] rows;

  /// The weight before each position, and last that of all.
  private final long[] weightBefore;

  WeightedKeys(List<SortKey> keys, List<Chunk> parts, TaskContext task) {
    types = Column.types(columns(keys));
    order = RowOrder.of(keys, columns(keys));
    lease = task.query().newLease();
    RowBuffer all =
        new RowBuffer(Stream.concat(types.stream(), Stream.of(SqlType.BIGINT)).toList(), lease, 1);
    parts.stream().filter(part -> part.rowCount() > 0).forEach(all::append);
    table = all.view();
    rows = table.rowCount() == 0 ? new int[0] : RadixSort.sort(order, table, 1, task, lease);

    long[] weights = ((LongVector) table.column(types.size())).values();
    weightBefore = lease.longs(table.rowCount() + 1);
    weightBefore[0] = 0;
    for (int position = 0; position < table.rowCount(); position++) {
      weightBefore[position + 1] = weightBefore[position] + weights[rows[position]];
    }
  }

  static List<Column> columns(List<SortKey> keys) {
    return keys.stream().map(SortKey::column).distinct().toList();
  }

  long totalWeight() {
    return weightBefore[table.rowCount()];
  }

  /// At most so many keys of about equal weight, on the heap.
  Chunk thinned(int maxCount, double phase) {
    int count = Math.min(maxCount, table.rowCount());
    long[] places = new long[count];
    long[] weights = new long[count];
    for (int i = 0; i < count; i++) {
      long from = totalWeight() * i / count;
      weights[i] = totalWeight() * (i + 1) / count - from;
      places[i] = from + (long) (phase * (double) weights[i]);
    }
    return keysAt(places).with(new LongVector(weights, null));
  }

  /// The keys of the rows that have so many rows before them, on the heap.
  Chunk keysAt(long[] places) {
    RowBuffer keys = new RowBuffer(types, Allocator.HEAP, Math.max(1, places.length));
    for (long place : places) {
      int row = rows[positionOf(place)];
      keys.append(table, _ -> row, 1);
    }
    return keys.view();
  }

  /// The share of the rows with that place's key that come before the place.
  double shareOfTiesBefore(long place) {
    int row = rows[positionOf(place)];
    long first =
        weightBefore[
            Rows.firstWhere(
                table.rowCount(), at -> order.compare(table, rows[at], table, row, 0) >= 0)];
    long end =
        weightBefore[
            Rows.firstWhere(
                table.rowCount(), at -> order.compare(table, rows[at], table, row, 0) > 0)];
    return (double) (place - first) / (double) (end - first);
  }

  @Override
  public void close() {
    lease.close();
  }

  private int positionOf(long place) {
    return Rows.firstWhere(table.rowCount(), position -> weightBefore[position + 1] > place);
  }
}
