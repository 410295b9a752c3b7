package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.rows.JoinedSources;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.Claim;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// Rows that tasks copy in, to be read any number of times once all have come. From the first that
/// is refused memory, they go to disk. One task's rows keep their order.
final class StoredRows implements Sink {
  private final WorkArea area;
  private final QueryContext query;
  private final List<Runnable> toFree = new CopyOnWriteArrayList<>();
  private final List<Chunk> chunks = Collections.synchronizedList(new ArrayList<>());
  private volatile @Nullable SpilledRows spilled;

  StoredRows(WorkArea area, QueryContext query) {
    this.area = area;
    this.query = query;
  }

  @Override
  public Stage newStage(TaskContext task) {
    Lease lease = query.memory().newLease();
    Claim claim = new Claim(area, query);
    toFree.add(
        () -> {
          lease.close();
          claim.close();
        });
    return chunk -> {
      // Half of the grant is left for the rows of the next round.
      if (spilled == null
          && (lease.heldBytes() <= Claim.LEAST_BYTES
              || lease.heldBytes() <= area.grant().allowedBytes() / 2
                  && claim.tryHold(lease.heldBytes()))) {
        chunks.add(chunk.copy(0, chunk.rowCount(), lease));
      } else {
        onDisk().add(chunk);
      }
    };
  }

  int chunkCount() {
    SpilledRows rest = spilled;
    return chunks.size() + (rest == null ? 0 : rest.chunkCount());
  }

  /// It may lie in the scratch.
  Chunk chunk(int index, Scratch scratch) {
    return index < chunks.size()
        ? chunks.get(index)
        : requireNonNull(spilled).read(index - chunks.size(), scratch);
  }

  /// Closing it frees nothing.
  MorselSource source() {
    MorselSource inMemory = new ChunkList(chunks, () -> {});
    SpilledRows rest = spilled;
    return rest == null ? inMemory : new JoinedSources(inMemory, rest.source());
  }

  /// Only once no task reads or writes it.
  void free() {
    toFree.forEach(Runnable::run);
    toFree.clear();
    chunks.clear();
    SpilledRows rest = spilled;
    if (rest != null) {
      rest.close();
      spilled = null;
    }
  }

  private synchronized SpilledRows onDisk() {
    if (spilled == null) {
      spilled = area.newRows();
    }
    return spilled;
  }
}
