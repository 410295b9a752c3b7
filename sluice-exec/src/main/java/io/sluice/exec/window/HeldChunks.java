package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.sort.Sorter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Copies of chunks, read back as they came. A few rows are sorted first.
final class HeldChunks {

  private final List<Column> columns;
  private final List<SortKey> order;
  private final List<Lease> leases = new CopyOnWriteArrayList<>();
  private final List<Chunk> chunks = Collections.synchronizedList(new ArrayList<>());

  HeldChunks(List<Column> columns, List<SortKey> order) {
    this.columns = columns;
    this.order = order;
  }

  /// One task's way in.
  Stage newStage(TaskContext task) {
    Lease lease = task.query().newLease();
    leases.add(lease);
    return chunk -> chunks.add(chunk.copy(0, chunk.rowCount(), lease));
  }

  /// Called once, after every stage has finished. Closing the source frees the rows.
  MorselSource finish(TaskContext task) {
    long rowCount = chunks.stream().mapToLong(Chunk::rowCount).sum();
    if (order.isEmpty() || rowCount > Arrangement.MAX_ROWS_IN_KEY_ORDER) {
      return new ChunkList(List.copyOf(chunks), () -> leases.forEach(Lease::close));
    }
    Sorter sorter = new Sorter(order, Plan.UNLIMITED, columns, task.query());
    chunks.forEach(sorter.sink().newStage(task)::push);
    sorter.sink().finish(task);
    leases.forEach(Lease::close);
    return sorter.results();
  }
}
