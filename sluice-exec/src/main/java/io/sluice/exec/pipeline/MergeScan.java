package io.sluice.exec.pipeline;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.task.Task;
import io.sluice.exec.sort.SortedMerge;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Merges sorted exchanges, one from each sending node, with one task.
public final class MergeScan implements Source {
  private final List<Subscription> subscriptions;
  private final List<SortKey> keys;
  private final List<Column> columns;

  public MergeScan(List<Subscription> subscriptions, List<SortKey> keys, List<Column> columns) {
    this.subscriptions = subscriptions;
    this.keys = keys;
    this.columns = columns;
  }

  @Override
  public int open(TaskContext task) {
    return 1;
  }

  @Override
  public Reader newReader(TaskContext context) {
    Task task = Worker.taskOf(context);
    List<ExchangeReader> inputs = subscriptions.stream().map(each -> each.newReader(task)).toList();
    List<Supplier<@Nullable Chunk>> runs = new ArrayList<>();
    inputs.forEach(
        input ->
            runs.add(() -> input.next(task::await) == Signal.CHUNK ? input.chunk().chunk() : null));
    return new Reader() {
      private @Nullable SortedMerge merge;
      private @Nullable Chunk chunk;
      private long steps;
      private long batchNumber = -1;

      @Override
      public Signal next() {
        if (steps++ % (ChunkScan.CHUNKS_PER_BATCH + 1) == 0) {
          batchNumber++;
          return Signal.BATCH_ADVANCED;
        }
        if (merge == null) {
          merge = new SortedMerge(keys, columns, runs, context);
        }
        chunk = merge.next();
        if (chunk != null) {
          return Signal.CHUNK;
        }
        batchNumber++;
        return Signal.END;
      }

      @Override
      public Chunk chunk() {
        return requireNonNull(chunk);
      }

      @Override
      public long batchNumber() {
        return batchNumber;
      }

      @Override
      public void close() {
        inputs.forEach(ExchangeReader::close);
      }
    };
  }

  @Override
  public void close() {
    subscriptions.forEach(Subscription::cancel);
  }
}
