package io.sluice.exec.query;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// Rows that tasks copy in, to be read any number of times once all have come.
final class StoredRows implements Sink, MorselSource {
  private static final int CHUNKS_PER_MORSEL = 16;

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

  @Override
  public int open(TaskContext task) {
    return Math.ceilDiv(chunks.size(), CHUNKS_PER_MORSEL);
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new Reader() {
      private int next;
      private int end;

      @Override
      public void start(int morsel) {
        next = morsel * CHUNKS_PER_MORSEL;
        end = Math.min(next + CHUNKS_PER_MORSEL, chunks.size());
      }

      @Override
      public @Nullable Chunk next() {
        return next < end ? chunks.get(next++) : null;
      }
    };
  }

  /// Only once no task reads or writes it.
  void free() {
    leases.forEach(Lease::close);
    leases.clear();
    chunks.clear();
  }
}
