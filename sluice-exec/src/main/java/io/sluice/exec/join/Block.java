package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/// Some chunks of spilled rows, few enough for one table.
///
/// @param marks which rows had a match, as a chunk of bits for each time that it was probed
record Block(SpilledRows rows, int from, int to, int rowCount, long sizeBytes, SpilledRows marks) {
  /// Cuts rows into blocks of one chunk or more.
  ///
  /// @param fits takes a count of rows and their bytes
  static List<Block> cut(SpilledRows rows, BiPredicate<Long, Long> fits, WorkArea area) {
    List<Block> blocks = new ArrayList<>();
    for (int from = 0, end = rows.chunkCount(), to; from < end; from = to) {
      long count = 0;
      long bytes = 0;
      for (to = from;
          to < end
              && (to == from || fits.test(count + rows.rowCount(to), bytes + rows.sizeBytes(to)));
          to++) {
        count += rows.rowCount(to);
        bytes += rows.sizeBytes(to);
      }
      blocks.add(new Block(rows, from, to, (int) count, bytes, area.newRows()));
    }
    return blocks;
  }

  /// One vector for each column. Without rows it holds one NULL, so that row zero can be gathered.
  static Chunk load(List<Block> blocks, List<Column> columns, TaskContext task, Lease lease) {
    int count = blocks.stream().mapToInt(Block::rowCount).sum();
    if (count == 0) {
      return new Chunk(
          columns.stream()
              .map(column -> Values.repeat(column.type(), null, 1))
              .toArray(Vector[]::new),
          0);
    }
    RowBuffer buffer = new RowBuffer(Column.types(columns), lease, count);
    blocks.forEach(block -> block.forEach(task, buffer::append));
    return buffer.view();
  }

  Block firstChunk() {
    return new Block(rows, from, from + 1, rows.rowCount(from), rows.sizeBytes(from), marks);
  }

  void forEach(TaskContext task, Consumer<Chunk> action) {
    rows.forEach(from, to, task, action);
  }

  void addMarks(boolean[] matched, Lease lease) {
    int count = Math.ceilDiv(rowCount, Long.SIZE);
    long[] bits = lease.longs(count);
    Arrays.fill(bits, 0, count, 0);
    for (int row = 0; row < rowCount; row++) {
      bits[row >>> 6] |= (matched[row] ? 1L : 0) << row;
    }
    marks.add(new Chunk(new Vector[] {new LongVector(bits, null)}, count));
  }

  /// A bit for each row that has had a match.
  long[] readMarks(TaskContext task, Lease lease) {
    int count = Math.ceilDiv(rowCount, Long.SIZE);
    long[] bits = lease.longs(count);
    Arrays.fill(bits, 0, count, 0);
    marks.forEach(
        0,
        marks.chunkCount(),
        task,
        chunk -> {
          long[] more = ((LongVector) chunk.column(0)).values();
          for (int word = 0; word < count; word++) {
            bits[word] |= more[word];
          }
        });
    return bits;
  }
}
