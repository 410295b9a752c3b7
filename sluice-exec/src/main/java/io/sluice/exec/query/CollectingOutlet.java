package io.sluice.exec.query;

import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Joins small chunks into full ones before they enter a stream. A chunk that is split among many
/// nodes leaves a few rows for each, and every chunk that is sent has a fixed cost at both ends.
///
/// @param maxBytes the most that one task holds back
record CollectingOutlet(Outlet outlet, List<SqlType> types, long maxBytes) implements Outlet {
  /// A larger chunk is not worth another copy, and keeps its dictionaries.
  private static final int SMALL_ROWS = Chunk.MAX_ROWS / 6;

  @Override
  public Stage newStage(TaskContext task) {
    return new Collector(outlet.newStage(task), task);
  }

  @Override
  public void finish(TaskContext task) {
    outlet.finish(task);
  }

  @Override
  public boolean isStarved() {
    return outlet.isStarved();
  }

  @Override
  public boolean isWanted() {
    return outlet.isWanted();
  }

  @Override
  public void onDemandChange(Runnable listener) {
    outlet.onDemandChange(listener);
  }

  private final class Collector implements Stage {
    private final Stage next;
    private final TaskContext task;
    private final int[] allColumns = IntStream.range(0, types.size()).toArray();
    private @Nullable Lease lease;
    private @Nullable RowBuffer held;

    Collector(Stage next, TaskContext task) {
      this.next = next;
      this.task = task;
    }

    @Override
    public void push(Chunk chunk) {
      if (chunk.rowCount() >= SMALL_ROWS) {
        flush();
        next.push(chunk);
        return;
      }
      if (held == null) {
        lease = task.query().newLease();
        held = new RowBuffer(types, lease, chunk.rowCount());
      }
      if (held.rowCount() + chunk.rowCount() > Chunk.MAX_ROWS) {
        flush();
      }
      held.append(chunk.decompress(allColumns, task.scratch()));
      if (held.textBytes() + (long) held.rowCount() * types.size() * Long.BYTES > maxBytes) {
        flush();
      }
    }

    @Override
    public void nextBatch(BatchIndex batch) {
      flush();
      next.nextBatch(batch);
    }

    @Override
    public void updateMinBatchIndex(BatchIndex minimum) {
      next.updateMinBatchIndex(minimum);
    }

    @Override
    public void finish() {
      flush();
      if (lease != null) {
        lease.close();
      }
      next.finish();
    }

    private void flush() {
      if (held != null && held.rowCount() > 0) {
        next.push(held.view());
        held.clear();
      }
    }
  }
}
