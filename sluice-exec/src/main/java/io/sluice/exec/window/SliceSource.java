package io.sluice.exec.window;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.SoloTask;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.WindowCall;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Puts a window's rows out, a slice of its table at a time.
///
/// @param newEvaluator is asked once for each task, whose leases last until it has read its rows
record SliceSource(
    OrderedTable table,
    Function<TaskContext, Function<Slice, Chunk>> newEvaluator,
    List<WindowCall> calls,
    List<Column> output,
    Runnable onClose)
    implements MorselSource {
  /// Slices are kept so short that their aggregates' texts take about this much.
  private static final long TEXT_BYTES = 1 << 20;

  private static final int MAX_SKETCHES = 64;

  @Override
  public int open(TaskContext task) {
    return table.morselCount();
  }

  @Override
  public Reader newReader(TaskContext outer) {
    SoloTask task = new SoloTask(outer);
    OrderedTable own = table.forTask(task);
    Function<Slice, Chunk> evaluator = newEvaluator.apply(task);
    int[] texts =
        Rows.positions(
            calls.stream()
                .filter(Calls::makesTexts)
                .map(WindowCall::output)
                .filter(output::contains)
                .toList(),
            output);
    int longest = calls.stream().anyMatch(Calls::makesSketches) ? MAX_SKETCHES : Chunk.MAX_ROWS;
    return new Reader() {
      private int next;
      private int end;
      private int maxRows = texts.length == 0 ? longest : 1;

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
                rows.rowCount() * TEXT_BYTES / (textBytes(rows, texts) + 1),
                1,
                Math.min(2 * maxRows, longest));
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

  /// A value that rows share counts once.
  private static long textBytes(Chunk rows, int[] columns) {
    long bytes = 0;
    for (int column : columns) {
      TextEntries entries = ((TextVector) rows.column(column)).entries();
      bytes += entries.offsets()[entries.count()];
    }
    return bytes;
  }
}
