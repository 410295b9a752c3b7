package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledPartitions;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.Column;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/// Puts a join's results back in order. Each row ends in its place, and every place of a range
/// comes once. So they need no comparing: they are dealt out by ranges, until one fits in memory.
final class Resequencer {
  private static final int MIN_RANGE_BITS = 3;

  private final SpilledBuild build;
  private final List<Column> columns;
  private final long firstPlace;

  /// Each part has a range of two to this power.
  private final int shift;

  private final SpilledPartitions ranges;

  Resequencer(SpilledBuild build, long firstPlace, long rowCount) {
    this.build = build;
    this.firstPlace = firstPlace;
    columns = build.shape.output;
    int partBits =
        Math.max(
            Integer.SIZE - 1 - Integer.numberOfLeadingZeros(build.layout.hashedCount()),
            MIN_RANGE_BITS);
    shift = Math.max(Long.SIZE - Long.numberOfLeadingZeros(rowCount - 1) - partBits, 0);
    ranges =
        new SpilledPartitions(
            build.memory.area,
            Column.types(columns),
            (int) ((rowCount - 1) >>> shift) + 1,
            0,
            build.layout.bufferBytes());
  }

  SpilledPartitions.Writer newWriter(TaskContext task) {
    return ranges.newWriter(task.query());
  }

  void add(Chunk chunk, SpilledPartitions.Writer writer, Scratch scratch) {
    long[] places = placesOf(chunk);
    int[] parts = scratch.ints(chunk.rowCount());
    for (int row = 0; row < chunk.rowCount(); row++) {
      parts[row] = (int) ((places[row] - firstPlace) >>> shift);
    }
    writer.addTo(parts, chunk, scratch);
  }

  /// Once every writer is flushed.
  Reader newReader(TaskContext task) {
    return new Reader(task);
  }

  private static long[] placesOf(Chunk chunk) {
    return ((LongVector) chunk.column(chunk.columns().length - 1)).values();
  }

  final class Reader {
    private final TaskContext task;
    private final Lease lease;
    private final Deque<SpilledRows> pending = new ArrayDeque<>(ranges.parts());
    private Chunk loaded = new Chunk(new Vector[0], 0);
    private int[] order = {};
    private long loadedPlace = firstPlace;
    private int nextRow;

    private Reader(TaskContext task) {
      this.task = task;
      lease = task.query().newLease();
    }

    /// Pushes so many more rows, without their places.
    void push(long rowCount, Stage stage) {
      Scratch scratch = task.scratch();
      for (long left = rowCount; left > 0; ) {
        if (nextRow == loaded.rowCount()) {
          loadNext();
        }
        int count = (int) Math.min(left, Math.min(Chunk.MAX_ROWS, loaded.rowCount() - nextRow));
        int mark = scratch.mark();
        int[] rows = scratch.ints(count);
        System.arraycopy(order, nextRow, rows, 0, count);
        stage.push(loaded.gather(rows, count, scratch));
        scratch.release(mark);
        task.checkpoint();
        nextRow += count;
        left -= count;
      }
    }

    void close() {
      lease.close();
    }

    private void loadNext() {
      loadedPlace += loaded.rowCount();
      nextRow = 0;
      lease.close();
      SpilledRows range = pending.removeFirst();
      while (!fits(range)) {
        split(range).reversed().forEach(pending::addFirst);
        range = pending.removeFirst();
      }
      int count = (int) range.rowCount();
      RowBuffer buffer = new RowBuffer(Column.types(columns), lease, count);
      range.forEach(0, range.chunkCount(), task, buffer::append);
      range.close();
      Chunk rows = buffer.view();
      long[] places = placesOf(rows);
      order = lease.ints(count);
      for (int row = 0; row < count; row++) {
        order[(int) (places[row] - loadedPlace)] = row;
      }
      loaded = new Chunk(Arrays.copyOf(rows.columns(), columns.size() - 1), count);
    }

    private boolean fits(SpilledRows range) {
      long rows = range.rowCount();
      long bytes =
          JoinMemory.loadedBytes(columns, rows, range.sizeBytes())
              + Integer.BYTES * JoinMemory.capacity(rows);
      return rows == 1
          || bytes
              <= Math.min(build.layout.roomBytes() * task.query().threads(), Integer.MAX_VALUE);
    }

    private List<SpilledRows> split(SpilledRows range) {
      Resequencer finer = new Resequencer(build, loadedPlace, range.rowCount());
      SpilledPartitions.Writer writer = finer.newWriter(task);
      range.forEach(0, range.chunkCount(), task, chunk -> finer.add(chunk, writer, task.scratch()));
      writer.flush();
      range.close();
      return finer.ranges.parts();
    }
  }
}
