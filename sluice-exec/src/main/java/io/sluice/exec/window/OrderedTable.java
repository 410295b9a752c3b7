package io.sluice.exec.window;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.Passes;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A window's input, read by position. Thread-safe.
final class OrderedTable {
  private final List<Column> columns;
  private final Chunk table;
  private final Map<Column, Vector> constants;
  private final int[] rows;
  private final Runs partitions;
  private final @Nullable Runs peers;

  /// `constants` has a chunk's worth of each column that is the same in all rows.
  OrderedTable(
      List<Column> columns,
      Chunk table,
      Map<Column, Vector> constants,
      Arrangement arrangement,
      boolean needsPeers) {
    this.columns = columns;
    this.table = table;
    this.constants = constants;
    rows = arrangement.rows();
    partitions = arrangement.partitions();
    peers = needsPeers ? arrangement.findPeers() : null;
  }

  int rowCount() {
    return table.rowCount();
  }

  Runs partitions() {
    return partitions;
  }

  Runs peers() {
    return requireNonNull(peers);
  }

  /// The peers if a call needs them, and otherwise the partitions.
  Runs groups() {
    return peers == null ? partitions : peers;
  }

  /// The values at up to a chunk's worth of positions.
  Vector at(Column column, int[] positions, int count, Scratch scratch) {
    int[] picked = scratch.ints(count);
    for (int i = 0; i < count; i++) {
      picked[i] = rows[positions[i]];
    }
    return ofRows(column, picked, count, scratch);
  }

  /// The values at up to a chunk's worth of consecutive positions.
  Vector range(Column column, int from, int count, Scratch scratch) {
    int[] picked = scratch.ints(count);
    System.arraycopy(rows, from, picked, 0, count);
    return ofRows(column, picked, count, scratch);
  }

  /// A whole column by position. Text shares its bytes with the table.
  Vector inOrder(Column column, TaskContext task, Lease lease) {
    Vector values = table.column(Rows.position(column, columns));
    boolean[] nulls = values.nulls() == null ? null : inOrder(values.nulls(), task, lease);
    return switch (values) {
      case LongVector longs ->
          new LongVector(inOrder(longs.values(), task, lease), nulls, longs.min(), longs.max());
      case WideVector wide ->
          new WideVector(
              Arrays.stream(wide.lanes())
                  .map(lane -> inOrder(lane, task, lease))
                  .toArray(long[][]::new),
              nulls);
      case TextVector text -> {
        int[] codes = text.codes();
        yield new TextVector(
            text.entries(), codes == null ? rows : inOrder(codes, task, lease), nulls);
      }
      case CompressedTextVector _ ->
          throw new IllegalArgumentException("a window needs readable text");
    };
  }

  /// A column's values in no order, and without repeats if it is a constant.
  Chunk unordered(Column column) {
    Vector constant = constants.get(column);
    return constant != null
        ? new Chunk(new Vector[] {constant}, 1)
        : table.select(new int[] {Rows.position(column, columns)});
  }

  private Vector ofRows(Column column, int[] picked, int count, Scratch scratch) {
    Vector constant = constants.get(column);
    return constant != null
        ? constant
        : table.column(Rows.position(column, columns)).gather(picked, count, scratch);
  }

  private long[] inOrder(long[] values, TaskContext task, Lease lease) {
    long[] ordered = lease.longs(rowCount());
    Passes.over(
        rowCount(),
        task,
        (from, count, _) -> {
          for (int position = from; position < from + count; position++) {
            ordered[position] = values[rows[position]];
          }
        });
    return ordered;
  }

  private int[] inOrder(int[] codes, TaskContext task, Lease lease) {
    int[] ordered = lease.ints(rowCount());
    Passes.over(
        rowCount(),
        task,
        (from, count, _) -> {
          for (int position = from; position < from + count; position++) {
            ordered[position] = codes[rows[position]];
          }
        });
    return ordered;
  }

  private boolean[] inOrder(boolean[] flags, TaskContext task, Lease lease) {
    boolean[] ordered = lease.booleans(rowCount());
    Passes.over(
        rowCount(),
        task,
        (from, count, _) -> {
          for (int position = from; position < from + count; position++) {
            ordered[position] = flags[rows[position]];
          }
        });
    return ordered;
  }
}
