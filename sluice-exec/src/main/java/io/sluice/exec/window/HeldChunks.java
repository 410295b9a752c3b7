package io.sluice.exec.window;

import io.sluice.data.memory.Grant;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.rows.JoinedSources;
import io.sluice.exec.sort.Sorter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Copies of chunks, in memory while the grant covers them and then on disk. A few rows are read
/// back sorted, and more in no order.
final class HeldChunks {
  private final List<Column> columns;
  private final List<SortKey> order;
  private final WorkArea area;
  private final SpilledRows spilled;
  private final List<Lease> leases = new CopyOnWriteArrayList<>();
  private final List<Chunk> chunks = Collections.synchronizedList(new ArrayList<>());

  HeldChunks(List<Column> columns, List<SortKey> order, WorkArea area) {
    this.columns = columns;
    this.order = order;
    this.area = area;
    spilled = area.newRows();
  }

  /// One task's way in.
  Stage newStage(TaskContext task) {
    Lease lease = task.query().newLease();
    leases.add(lease);
    Grant grant = area.grant();
    return chunk -> {
      // These rows are the cheapest to spill, so they leave half to the totals and their join.
      if (grant.heldBytes() + ChunkCodec.encodedBytes(chunk) > grant.allowedBytes() / 2) {
        spilled.add(chunk);
        return;
      }
      long before = lease.heldBytes();
      chunks.add(chunk.copy(0, chunk.rowCount(), lease));
      grant.add(lease.heldBytes() - before);
    };
  }

  /// Called once, after every stage has finished. Closing the source frees the rows.
  MorselSource finish(TaskContext task) {
    long rowCount = spilled.rowCount() + chunks.stream().mapToLong(Chunk::rowCount).sum();
    if (order.isEmpty() || rowCount > Arrangement.MAX_ROWS_IN_KEY_ORDER) {
      return new JoinedSources(new ChunkList(List.copyOf(chunks), this::free), spilled.source());
    }
    Sorter sorter = new Sorter(order, Plan.UNLIMITED, columns, area, task.query());
    Stage stage = sorter.sink(null).newStage(task);
    chunks.forEach(stage::push);
    spilled.forEach(0, spilled.chunkCount(), task, stage::push);
    stage.finish();
    free();
    sorter.sink(null).finish(task);
    return sorter.results();
  }

  private void free() {
    area.grant().release(leases.stream().mapToLong(Lease::heldBytes).sum());
    leases.forEach(Lease::close);
    spilled.close();
  }
}
