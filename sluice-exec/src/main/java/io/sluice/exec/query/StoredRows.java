package io.sluice.exec.query;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Rows that tasks copy in, to be read any number of times once all have come.
final class StoredRows implements Sink {

  private final QueryContext query;
  private final List<Lease> leases = new CopyOnWriteArrayList<>();
  private final List<Chunk> chunks = Collections.synchronizedList(new ArrayList<>());

  StoredRows(QueryContext query) {
    this.query = query;
  }

  @Override
  public Stage newStage(TaskContext task) {
    Lease lease = query.memory().newLease();
    leases.add(lease);
    return chunk -> chunks.add(chunk.copy(0, chunk.rowCount(), lease));
  }

  List<Chunk> chunks() {
    return chunks;
  }

  /// Closing it frees nothing.
  MorselSource source() {
    return new ChunkList(chunks, () -> {});
  }

  /// Only once no task reads or writes it.
  void free() {
    leases.forEach(Lease::close);
    leases.clear();
    chunks.clear();
  }
}
