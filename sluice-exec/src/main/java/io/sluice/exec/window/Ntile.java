package io.sluice.exec.window;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.plan.Column;

/// `ntile`. As in PostgreSQL, a partition's first argument that is not NULL gives the number of
/// buckets, and the rows before it get NULL. Across nodes, the argument must be a constant.
final class Ntile implements CallEvaluator {
  private final Column argument;
  private final Surroundings around;

  /// The partition that the fields below describe.
  private int partition = -1;

  private int firstPosition;
  private int buckets;

  Ntile(Column argument, Surroundings around) {
    this.around = around;
    this.argument = argument;
  }

  @Override
  public Vector evaluate(Slice slice) {
    Slice.Spans partitions = slice.partitions();
    LongVector arguments = (LongVector) slice.values(argument);
    long[] tiles = slice.scratch().longs(slice.count());
    boolean[] nulls = slice.scratch().booleans(slice.count());
    boolean hasNulls = false;
    for (int i = 0; i < slice.count(); i++) {
      int start = partitions.starts()[i];
      int end = partitions.ends()[i];
      if (partitions.runs()[i] != partition) {
        partition = partitions.runs()[i];
        if (start == slice.from() + i && !arguments.isNull(i)) {
          begin(start, arguments.values()[i]);
        } else {
          search(slice.table(), start, end, slice.scratch());
        }
      }
      int row = slice.from() + i - firstPosition;
      nulls[i] = row < 0;
      hasNulls |= row < 0;
      tiles[i] = row < 0 ? 1 : tile(around.rowsBefore() + row, around.rowCount() + end - start);
    }
    return new LongVector(
        tiles, hasNulls ? nulls : null, 1, around.rowsBefore() + slice.table().rowCount());
  }

  /// The first buckets have one row more than the others.
  private long tile(long row, long rowCount) {
    long size = rowCount / buckets;
    long larger = rowCount % buckets;
    return 1 + (row < larger * (size + 1) ? row / (size + 1) : (row - larger) / size);
  }

  private void search(OrderedTable table, int start, int end, Scratch scratch) {
    firstPosition = end;
    int mark = scratch.mark();
    for (int from = start; from < firstPosition; from += Chunk.MAX_ROWS) {
      int count = Math.min(Chunk.MAX_ROWS, end - from);
      LongVector arguments = (LongVector) table.range(argument, from, count, scratch);
      for (int i = 0; i < count && firstPosition == end; i++) {
        if (!arguments.isNull(i)) {
          begin(from + i, arguments.values()[i]);
        }
      }
      scratch.release(mark);
    }
  }

  private void begin(int position, long bucketCount) {
    if (bucketCount <= 0) {
      throw new SluiceException(
          SqlState.INVALID_ARGUMENT_FOR_NTILE, "argument of ntile must be greater than zero");
    }
    firstPosition = position;
    buckets = (int) bucketCount;
  }
}
