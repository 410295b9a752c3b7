package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Merges sorted streams of chunks. Of equal rows, those of an earlier input come first.
public final class SortedMerge {
  private final RowOrder order;
  private final TaskContext task;
  private final List<Input> inputs = new ArrayList<>();
  private final PriorityQueue<Input> queue = new PriorityQueue<>(this::compare);
  private final Lease lease;
  private final RowBuffer taken;

  public SortedMerge(
      List<SortKey> keys,
      List<Column> columns,
      List<Supplier<@Nullable Chunk>> sortedInputs,
      TaskContext task) {
    order = RowOrder.of(keys, columns);
    this.task = task;
    lease = task.query().newLease();
    taken = new RowBuffer(Column.types(columns), lease, 1);
    for (Supplier<@Nullable Chunk> chunks : sortedInputs) {
      inputs.add(new Input(inputs.size(), chunks, task.query().newLease()));
    }
  }

  /// The next rows, good until the next call or until the task's scratch is popped; null at the
  /// end.
  public @Nullable Chunk next() {
    inputs.forEach(Input::refill);
    if (queue.isEmpty()) {
      lease.close();
      return null;
    }
    int[] picks = task.scratch().ints(Chunk.MAX_ROWS);
    int count = pick(picks);

    // Each input gave one range of rows. Lay those end to end, then interleave them.
    int[] cursors = new int[inputs.size()];
    taken.clear();
    for (Input input : inputs) {
      cursors[input.index] = taken.rowCount();
      if (input.row > input.firstRow) {
        taken.append(input.chunk, _ -> input.firstRow, input.row - input.firstRow);
        input.firstRow = input.row;
      }
    }
    for (int i = 0; i < count; i++) {
      picks[i] = cursors[picks[i]]++;
    }
    return taken.view().gather(picks, count, task.scratch());
  }

  /// Notes which input gives each row, until a chunk is full or an input needs its next chunk.
  private int pick(int[] picks) {
    int count = 0;
    while (count < Chunk.MAX_ROWS) {
      Input first = queue.remove();
      Input second = queue.peek();
      do {
        picks[count++] = first.index;
        if (++first.row == first.chunk.rowCount()) {
          return count;
        }
      } while (count < Chunk.MAX_ROWS && (second == null || compare(first, second) < 0));
      queue.add(first);
    }
    return count;
  }

  private int compare(Input left, Input right) {
    int result = Long.compare(left.prefixes[left.row], right.prefixes[right.row]);
    if (result == 0) {
      result = order.compare(left.chunk, left.row, right.chunk, right.row, 0);
    }
    return result != 0 ? result : Integer.compare(left.index, right.index);
  }

  private final class Input {
    private final int index;
    private final Supplier<@Nullable Chunk> chunks;
    private final Lease chunkLease;
    private Chunk chunk = new Chunk(new Vector[0], 0);
    private long[] prefixes = {};
    private int firstRow;
    private int row;
    private boolean hasEnded;

    Input(int index, Supplier<@Nullable Chunk> chunks, Lease chunkLease) {
      this.index = index;
      this.chunks = chunks;
      this.chunkLease = chunkLease;
    }

    /// Copies the next chunk, which would otherwise not outlive the task's scratch.
    void refill() {
      while (!hasEnded && row == chunk.rowCount()) {
        chunkLease.close();
        Chunk borrowed = chunks.get();
        if (borrowed == null) {
          hasEnded = true;
        } else if (borrowed.rowCount() > 0) {
          chunk = borrowed.copy(0, borrowed.rowCount(), chunkLease);
          prefixes = order.prefixes(chunk, chunkLease);
          firstRow = 0;
          row = 0;
          queue.add(this);
        }
      }
    }
  }
}
