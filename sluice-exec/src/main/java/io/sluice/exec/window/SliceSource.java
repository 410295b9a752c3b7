package io.sluice.exec.window;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.sort.SoloTask;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Puts a window's rows out, a slice of its table at a time.
///
/// @param newEvaluator is asked once for each task, whose leases last until it has read its rows
/// @param lists the output columns that hold a whole frame in each value
record SliceSource(
    OrderedTable table,
    Function<TaskContext, Function<Slice, Chunk>> newEvaluator,
    int[] lists,
    Runnable onClose)
    implements MorselSource {
  /// Slices are kept so short that their lists take about this much.
  private static final long LIST_BYTES = 1 << 20;

  @Override
  public int open(TaskContext task) {
    return table.morselCount();
  }

  @Override
  public Reader newReader(TaskContext outer) {
    SoloTask task = new SoloTask(outer);
    OrderedTable own = table.forTask(task);
    Function<Slice, Chunk> evaluator = newEvaluator.apply(task);
    return new Reader() {
      private int next;
      private int end;
      private int maxRows = lists.length == 0 ? Chunk.MAX_ROWS : 1;

      @Override
      public void start(int morsel) {
        next = own.morselStart(morsel);
        end = own.morselStart(morsel + 1);
      }

      @Override
      public @Nullable Chunk next() {
        if (next == end) {
          return null;
        }
        Chunk rows =
            evaluator.apply(
                new Slice(own, next, Math.min(maxRows, own.sliceEnd(next) - next), task));
        next += rows.rowCount();
        maxRows =
            Math.clamp(
                rows.rowCount() * LIST_BYTES / (listBytes(rows) + 1),
                1,
                Math.min(2 * maxRows, Chunk.MAX_ROWS));
        return rows;
      }

      @Override
      public void close() {
        task.close();
      }
    };
  }

  @Override
  public void close() {
    table.close();
    onClose.run();
  }

  /// A list that rows share counts once.
  private long listBytes(Chunk rows) {
    long bytes = 0;
    for (int column : lists) {
      TextEntries entries = ((TextVector) rows.column(column)).entries();
      bytes += entries.offsets()[entries.count()];
    }
    return bytes;
  }
}
