package io.sluice.files;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.FileEncoder;
import io.sluice.plan.catalog.FileTarget;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Writes rows into a folder for each value of some columns. The whole tree appears at [#commit].
///
/// Rows wait in memory, by partition, until they fill a block. When all partitions together exceed
/// the budget, the largest are written early.
public final class PartitionedWriter implements Sink {
  private static final int MAX_PARTITIONS = 100_000;

  private final FileTarget target;
  private final PartitionFolders folders;
  private final Supplier<FileEncoder> encoders;
  private final MemoryAccount memory;
  private final long budgetBytes;
  private final Map<ByteBuffer, Partition> partitions = new ConcurrentHashMap<>();
  private final Object shrinking = new Object();
  private @Nullable StagedPath staged;

  PartitionedWriter(
      FileTarget target,
      PartitionFolders folders,
      Supplier<FileEncoder> encoders,
      MemoryAccount queryMemory,
      long budgetBytes) {
    this.target = target;
    this.folders = folders;
    this.encoders = encoders;
    this.budgetBytes = budgetBytes;
    memory = queryMemory.newChild();
  }

  @Override
  public Stage newStage(TaskContext task) {
    staged();
    return chunk -> scatter(chunk, task);
  }

  @Override
  public void finish(TaskContext task) {
    List<Partition> all = List.copyOf(partitions.values());
    task.parallel(
        all.size(),
        (index, worker) -> {
          worker.checkpoint();
          all.get(index).endFile();
        });
  }

  /// Puts the folder in place, after [#finish].
  public void commit() {
    staged().commit();
  }

  /// Removes what was written, unless it was committed. Always called, last.
  public synchronized void close() {
    partitions.values().forEach(Partition::close);
    if (staged != null) {
      staged.discard();
    }
  }

  private void scatter(Chunk chunk, TaskContext task) {
    Scratch scratch = task.scratch();
    int outerMark = scratch.mark();
    // Going backwards chains each partition's rows in ascending order.
    int[] nextRow = scratch.ints(chunk.rowCount());
    Map<Partition, Integer> firstRows = new LinkedHashMap<>();
    ByteBuilder key = new ByteBuilder(Allocator.HEAP, 32);
    for (int row = chunk.rowCount() - 1; row >= 0; row--) {
      key.setLength(0);
      folders.appendKey(chunk, row, key);
      Partition partition = partitions.get(ByteBuffer.wrap(key.bytes(), 0, key.length()));
      Integer later = firstRows.put(partition != null ? partition : create(key, chunk, row), row);
      nextRow[row] = later == null ? -1 : later;
    }
    int[] positions = scratch.ints(chunk.rowCount());
    int mark = scratch.mark();
    firstRows.forEach(
        (partition, firstRow) -> {
          int count = 0;
          for (int row = firstRow; row >= 0; row = nextRow[row]) {
            positions[count++] = row;
          }
          partition.add(chunk.gather(positions, count, scratch));
          scratch.release(mark);
          if (memory.usedBytes() > budgetBytes) {
            shrink();
          }
        });
    scratch.release(outerMark);
  }

  private synchronized Partition create(ByteBuilder key, Chunk chunk, int row) {
    return partitions.computeIfAbsent(
        ByteBuffer.wrap(Arrays.copyOf(key.bytes(), key.length())),
        _ -> {
          if (partitions.size() >= MAX_PARTITIONS) {
            throw new SluiceException(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "PARTITION_BY would make more than " + MAX_PARTITIONS + " folders")
                .hint("Partition by columns with fewer distinct values.");
          }
          String folder = folders.folder(chunk, row);
          return new Partition(
              staged().temporary().resolve(folder),
              target.path() + "/" + folder,
              target.format().name().toLowerCase(Locale.ROOT),
              encoders,
              memory);
        });
  }

  /// Frees half the budget, so that the sorting here is rare.
  private void shrink() {
    record Held(Partition partition, long bytes) {}
    synchronized (shrinking) {
      if (memory.usedBytes() <= budgetBytes) {
        return;
      }
      partitions.values().stream()
          .map(partition -> new Held(partition, partition.heldBytes()))
          .sorted(Comparator.comparingLong(Held::bytes).reversed())
          .takeWhile(_ -> memory.usedBytes() > budgetBytes / 2)
          .forEachOrdered(held -> held.partition().shrink());
    }
  }

  private synchronized StagedPath staged() {
    if (staged == null) {
      staged = StagedPath.folder(target.path());
    }
    return staged;
  }
}
