package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.aggregate.FrameAggregator;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.Passes;
import io.sluice.exec.sort.SortColumn;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.WindowCall;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/// A window's input in memory, as it came, with the row at each position. Thread-safe, once the
/// calls have been readied.
final class MemoryTable extends OrderedTable {
  private static final int MORSEL_ROWS = 16 * Chunk.MAX_ROWS;

  private final Chunk table;
  private final int[] rows;
  private final Runs partitions;
  private final Runs peers;
  private final Lease lease;
  private final Map<Column, Vector> orderedColumns = new HashMap<>();

  /// @param lease for what the calls need
  MemoryTable(
      List<Column> columns,
      Chunk table,
      Map<Column, Vector> constants,
      Arrangement arrangement,
      boolean needsPeers,
      Lease lease) {
    super(columns, constants);
    this.table = table;
    this.lease = lease;
    rows = arrangement.rows();
    partitions = arrangement.partitions();
    peers = needsPeers ? arrangement.findPeers() : partitions;
  }

  @Override
  int rowCount() {
    return table.rowCount();
  }

  @Override
  Runs partitions() {
    return partitions;
  }

  @Override
  Runs peers() {
    return peers;
  }

  @Override
  Vector at(int column, int[] positions, int count, Scratch scratch) {
    int[] picked = scratch.ints(count);
    for (int i = 0; i < count; i++) {
      picked[i] = rows[positions[i]];
    }
    return table.column(column).gather(picked, count, scratch);
  }

  @Override
  Vector range(int column, int from, int count, Scratch scratch) {
    int[] picked = scratch.ints(count);
    System.arraycopy(rows, from, picked, 0, count);
    return table.column(column).gather(picked, count, scratch);
  }

  @Override
  boolean anyPiece(int column, Predicate<Chunk> test) {
    return test.test(table.select(new int[] {column}));
  }

  @Override
  Function<Slice, Keys> keys(Column column, TaskContext task) {
    Vector ordered = inOrder(column, task);
    Keys keys =
        new Keys() {
          @Override
          public Vector of(Slice slice) {
            return ordered.copy(slice.from(), slice.count(), slice.scratch());
          }

          @Override
          public int compare(SortColumn comparer, int position, Vector limits, int row) {
            return comparer.compareValues(ordered, position, limits, row);
          }
        };
    return _ -> keys;
  }

  @Override
  FrameFinder.Edge neverGoingBack(FrameFinder.Edge edge, TaskContext task) {
    int[] positions = lease.ints(rowCount());
    Passes.over(
        rowCount(),
        task,
        (from, count, worker) -> {
          int[] found = edge.positions(new Slice(this, from, count, worker));
          System.arraycopy(found, 0, positions, from, count);
        });
    for (int position = 1; position < rowCount(); position++) {
      positions[position] = Math.max(positions[position], positions[position - 1]);
    }
    return slice -> {
      int[] some = slice.scratch().ints(slice.count());
      System.arraycopy(positions, slice.from(), some, 0, slice.count());
      return some;
    };
  }

  @Override
  Runnable feed(FrameAggregator aggregator, WindowCall call, TaskContext task) {
    Vector[] arguments =
        call.arguments().stream().map(column -> inOrder(column, task)).toArray(Vector[]::new);
    Column filter = call.filter();
    Vector passes = filter == null ? null : inOrder(filter, task);
    return () -> aggregator.load(new Chunk(arguments, rowCount()), passes);
  }

  @Override
  OrderedTable forTask(TaskContext task) {
    return this;
  }

  @Override
  int morselCount() {
    return Math.ceilDiv(rowCount(), MORSEL_ROWS);
  }

  @Override
  int morselStart(int morsel) {
    return Math.min(morsel * MORSEL_ROWS, rowCount());
  }

  @Override
  int sliceEnd(int from) {
    return Math.min((from / Chunk.MAX_ROWS + 1) * Chunk.MAX_ROWS, rowCount());
  }

  private Vector inOrder(Column column, TaskContext task) {
    return orderedColumns.computeIfAbsent(
        column, _ -> inOrder(table.column(Rows.position(column, columns)), task));
  }

  /// A whole column by position. Text shares its bytes with the table.
  private Vector inOrder(Vector values, TaskContext task) {
    boolean[] nulls = values.nulls() == null ? null : inOrder(values.nulls(), task);
    return switch (values) {
      case LongVector longs ->
          new LongVector(inOrder(longs.values(), task), nulls, longs.min(), longs.max());
      case WideVector wide ->
          new WideVector(
              Arrays.stream(wide.lanes()).map(lane -> inOrder(lane, task)).toArray(long[][]::new),
              nulls);
      case TextVector text -> {
        int[] codes = text.codes();
        yield new TextVector(text.entries(), codes == null ? rows : inOrder(codes, task), nulls);
      }
      case CompressedTextVector _ ->
          throw new IllegalArgumentException("a window needs readable text");
    };
  }

  private long[] inOrder(long[] values, TaskContext task) {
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

  private int[] inOrder(int[] codes, TaskContext task) {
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

  private boolean[] inOrder(boolean[] flags, TaskContext task) {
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
