package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.JoinKind;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Reads blocks of build rows, each as a morsel.
///
/// @param newView makes what one task turns their chunks into
record BlockSource(List<Block> blocks, Function<TaskContext, View> newView)
    implements MorselSource {
  @FunctionalInterface
  interface View {
    /// @param firstRow the chunk's place in its block
    @Nullable Chunk of(Chunk chunk, Block block, int firstRow);
  }

  static BlockSource ofAllRows(List<Block> blocks) {
    return new BlockSource(blocks, _ -> (chunk, _, _) -> chunk);
  }

  /// The rows that the join's kind puts out last, by their marks.
  static BlockSource ofTrailingRows(List<Block> blocks, JoinShape shape) {
    return new BlockSource(blocks, task -> new TrailingView(shape, task));
  }

  @Override
  public int open(TaskContext task) {
    return blocks.size();
  }

  @Override
  public Reader newReader(TaskContext task) {
    View view = newView.apply(task);
    return new Reader() {
      private int morsel;
      private int next;
      private int firstRow;

      @Override
      public void start(int index) {
        morsel = index;
        next = blocks.get(index).from();
        firstRow = 0;
      }

      @Override
      public @Nullable Chunk next() {
        Block block = blocks.get(morsel);
        int mark = task.scratch().mark();
        while (next < block.to()) {
          Chunk chunk = block.rows().read(next++, task.scratch());
          Chunk seen = view.of(chunk, block, firstRow);
          firstRow += chunk.rowCount();
          if (seen != null) {
            return seen;
          }
          task.scratch().release(mark);
          task.checkpoint();
        }
        return null;
      }
    };
  }

  private static final class TrailingView implements View {
    private final TaskContext task;
    private final Lease lease;
    private final long wantedBit;
    private final int[] positions;
    private final Vector[] nulls;
    private long[] marks = {};

    TrailingView(JoinShape shape, TaskContext task) {
      this.task = task;
      lease = task.query().newLease();
      wantedBit = shape.kind() == JoinKind.RIGHT_SEMI ? 1 : 0;
      positions = shape.output.stream().mapToInt(shape.build::indexOf).toArray();
      nulls =
          shape.output.stream()
              .map(column -> Rows.constant(column.type(), null))
              .toArray(Vector[]::new);
    }

    @Override
    public @Nullable Chunk of(Chunk chunk, Block block, int firstRow) {
      if (firstRow == 0) {
        lease.close();
        marks = block.readMarks(task, lease);
      }
      int[] rows = task.scratch().ints(chunk.rowCount());
      int count = 0;
      for (int row = 0; row < chunk.rowCount(); row++) {
        rows[count] = row;
        count += (marks[(firstRow + row) >>> 6] >>> (firstRow + row) & 1) == wantedBit ? 1 : 0;
      }
      Vector[] columns = nulls.clone();
      for (int i = 0; i < columns.length; i++) {
        if (positions[i] >= 0) {
          columns[i] = chunk.column(positions[i]).gather(rows, count, task.scratch());
        }
      }
      return count == 0 ? null : new Chunk(columns, count);
    }
  }
}
