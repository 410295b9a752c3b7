package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// What one call takes from a [LargeGroup]: its arguments in its order, without the rows that it
/// skips. It serves one task.
final class SpilledArguments implements AutoCloseable {
  private final AggregateCall call;
  private final List<Column> columns;
  private final SpilledRows rows;
  private final TaskContext task;
  private final Peers peers;
  private final Lease previousLease;

  /// How many rows are kept up to the end of each chunk, once they are counted.
  private long @Nullable [] ends;

  SpilledArguments(AggregateCall call, List<Column> columns, SpilledRows rows, TaskContext task) {
    this.call = call;
    this.columns = columns;
    this.rows = rows;
    this.task = task;
    peers = Peers.of(CallOrders.ascending(call.arguments()));
    previousLease = task.query().newLease();
  }

  /// Hands over chunks that are not empty, each in the task's scratch.
  void forEach(Consumer<Chunk> action) {
    if (call.distinct()) {
      forEachDistinct(action);
    } else {
      forEachKept(action);
    }
  }

  /// The same without the rows that equal the one before.
  void forEachDistinct(Consumer<Chunk> action) {
    forEachKept(
        new Consumer<>() {
          private @Nullable Chunk previous;

          @Override
          public void accept(Chunk chunk) {
            int[] firsts = task.scratch().ints(chunk.rowCount());
            int count = previous == null || peers.compare(previous, 0, chunk, 0) != 0 ? 1 : 0;
            firsts[0] = 0;
            for (int row = 1; row < chunk.rowCount(); row++) {
              firsts[count] = row;
              count += peers.compare(chunk, row - 1, chunk, row) == 0 ? 0 : 1;
            }
            previousLease.close();
            previous = chunk.copy(chunk.rowCount() - 1, 1, previousLease);
            if (count > 0) {
              action.accept(chunk.gather(firsts, count, task.scratch()));
            }
          }
        });
  }

  /// Of a call that is not distinct.
  long rowCount() {
    long[] counted = ends();
    return counted[counted.length - 1];
  }

  /// Copies of the rows at these positions, in the task's scratch. For a call that is not distinct.
  Chunk rowsAt(long... positions) {
    long[] counted = ends();
    Scratch scratch = task.scratch();
    RowBuffer found = new RowBuffer(Column.types(call.arguments()), scratch, positions.length);
    for (long position : positions) {
      int index = 0;
      while (counted[index] <= position) {
        index++;
      }
      int row = (int) (position - (index == 0 ? 0 : counted[index - 1]));
      try (Lease lease = task.query().memory().newLease()) {
        found.append(kept(rows.read(index, lease), lease), _ -> row, 1);
      }
    }
    return found.view();
  }

  @Override
  public void close() {
    previousLease.close();
  }

  private long[] ends() {
    if (ends == null) {
      LongStream.Builder counts = LongStream.builder();
      rows.forEach(
          0, rows.chunkCount(), task, chunk -> counts.add(kept(chunk, task.scratch()).rowCount()));
      ends = counts.build().toArray();
      Arrays.parallelPrefix(ends, Long::sum);
    }
    return ends;
  }

  private void forEachKept(Consumer<Chunk> action) {
    rows.forEach(
        0,
        rows.chunkCount(),
        task,
        chunk -> {
          Chunk kept = kept(chunk, task.scratch());
          if (kept.rowCount() > 0) {
            action.accept(kept);
          }
        });
  }

  private Chunk kept(Chunk chunk, Allocator allocator) {
    Chunk arguments = chunk.select(Rows.positions(call.arguments(), columns));
    boolean[] skipped = OrderedCall.skipped(call, columns, chunk, allocator);
    if (skipped == null) {
      return arguments;
    }
    int[] taken = allocator.ints(chunk.rowCount());
    return arguments.gather(
        taken, Rows.select(skipped, false, 0, chunk.rowCount(), taken), allocator);
  }
}
