package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Signal;
import io.sluice.exec.pipeline.Source;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Reads whole batches, and appends a column that counts up within each from the batch's own start.
final class NumberedScan implements Source {
  /// @param index the batch's place among those that are put out
  /// @param room how many rows fit before the numbers of the next batch
  record Start(BatchIndex index, long firstNumber, long room) {}

  @FunctionalInterface
  interface Numbering {
    /// For a batch, by its number on this node and its index.
    Start of(long batchNumber, BatchIndex index);
  }

  private final Source batches;
  private final Supplier<Numbering> newNumbering;
  private @Nullable Numbering numbering;

  /// The numbering is made when the pipeline starts.
  NumberedScan(Source batches, Supplier<Numbering> newNumbering) {
    this.batches = batches;
    this.newNumbering = newNumbering;
  }

  @Override
  public int open(TaskContext task) {
    numbering = newNumbering.get();
    return batches.open(task);
  }

  @Override
  public Reader newReader(TaskContext task) {
    Reader input = batches.newReader(task);
    return new Reader() {
      private Start start = new Start(BatchIndex.FIRST, 0, 0);
      private long rowsBefore;
      private @Nullable Chunk chunk;

      @Override
      public Signal next() {
        Signal signal = input.next();
        if (signal == Signal.BATCH_ADVANCED) {
          start = requireNonNull(numbering).of(input.batchNumber(), input.batchIndex());
          rowsBefore = 0;
        } else if (signal == Signal.CHUNK) {
          chunk =
              RowNumberStage.numbered(
                  input.chunk(), start.firstNumber() + rowsBefore, task.scratch());
          rowsBefore += chunk.rowCount();
          if (rowsBefore > start.room()) {
            throw new SluiceException(
                SqlState.PROGRAM_LIMIT_EXCEEDED, "too many rows to keep in order across nodes");
          }
        }
        return signal;
      }

      @Override
      public Chunk chunk() {
        return requireNonNull(chunk);
      }

      @Override
      public long batchNumber() {
        return input.batchNumber();
      }

      @Override
      public BatchIndex batchIndex() {
        return start.index();
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }

  @Override
  public void close() {
    batches.close();
  }
}
