package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Takes a join's right rows. It keeps them as pages while the grant allows, and from its first
/// refusal on deals them all out to disk.
final class BuildSink implements Sink {
  private final JoinShape shape;
  private final int[] positions;
  private final boolean keepsOrder;
  private final JoinMemory memory;
  private final CollectedRows collected;
  private final Lease lease;
  private final List<Collector> collectors = new CopyOnWriteArrayList<>();
  private final AtomicLong rowCount = new AtomicLong();
  private volatile @Nullable BuildSpiller spiller;
  private volatile @Nullable Build build;

  BuildSink(JoinShape shape, List<Column> right, boolean keepsOrder, JoinMemory memory) {
    this.shape = shape;
    this.keepsOrder = keepsOrder;
    this.memory = memory;
    positions = Rows.positions(shape.build, right);
    collected = new CollectedRows(Column.types(shape.build), memory.query);
    lease = memory.query.newLease();
  }

  Build build() {
    return requireNonNull(build, "the build has not finished");
  }

  @Override
  public Stage newStage(TaskContext task) {
    Collector collector = new Collector();
    collectors.add(collector);
    return new Stage() {
      @Override
      public void push(Chunk chunk) {
        collector.add(chunk.select(positions), task);
      }

      @Override
      public void finish() {
        if (spiller != null) {
          collector.flush(task);
        }
      }
    };
  }

  @Override
  public void finish(TaskContext task) {
    if (spiller == null && reservesTable()) {
      collectors.forEach(collector -> collected.adopt(collector.pages, collector.pageLease));
      long spareBytes = memory.spareBytes();
      build = new JoinTable(shape, collected.concatenate(task), spareBytes, memory, task, lease);
      memory.hold(collected.heldBytes() + lease.heldBytes());
      return;
    }
    Jobs.run(task, collectors.size(), true, (index, worker) -> collectors.get(index).flush(worker));
    build = spiller().finish(task, lease);
  }

  void close() {
    collected.close();
    lease.close();
  }

  /// The pages go once they are laid end to end, and only then does the index come.
  private boolean reservesTable() {
    List<Chunk> pages = collectors.stream().flatMap(each -> each.pages.stream()).toList();
    long rows = rowCount.get();
    long columnBytes = JoinMemory.concatenatedBytes(pages, rows);
    long pageBytes = collectors.stream().mapToLong(each -> each.pageLease.heldBytes()).sum();
    Predicate<KeySummary> fits =
        firstKey ->
            memory.tryHold(columnBytes + Math.max(pageBytes, memory.indexBytes(rows, firstKey)));
    return rows <= 1
        || fits.test(KeySummary.UNKNOWN)
        || shape.join.keys().size() == 1 && fits.test(firstKey(pages));
  }

  private KeySummary firstKey(List<Chunk> pages) {
    int position = shape.buildKeys()[0];
    SqlType type = shape.build.get(position).type();
    return pages.stream()
        .map(page -> KeySummary.of(type, page.column(position), page.rowCount()))
        .reduce(KeySummary.EMPTY, KeySummary::union);
  }

  private synchronized BuildSpiller spiller() {
    if (spiller == null) {
      spiller = new BuildSpiller(shape, keepsOrder, memory);
    }
    return spiller;
  }

  /// One stage's rows.
  private final class Collector {
    final Lease pageLease = memory.query.newLease();
    final List<Chunk> pages = new ArrayList<>();
    private long reservedBytes;
    private BuildSpiller.@Nullable Writer writer;

    void add(Chunk chunk, TaskContext task) {
      if (spiller == null && reserves(chunk)) {
        pages.add(chunk.copy(0, chunk.rowCount(), pageLease));
      } else {
        writer(task).add(chunk, task.scratch());
      }
    }

    void flush(TaskContext task) {
      writer(task).flush();
    }

    /// Rows take room twice, as pages and laid end to end. A lone row cannot be cut, so it stays.
    private boolean reserves(Chunk chunk) {
      long bytes = 2 * JoinMemory.copiedBytes(chunk) + chunk.rowCount();
      boolean isLone = rowCount.addAndGet(chunk.rowCount()) == 1;
      boolean isGranted = memory.grant().tryAdd(bytes);
      reservedBytes += isGranted ? bytes : 0;
      return isGranted || isLone;
    }

    /// The pages go first.
    private BuildSpiller.Writer writer(TaskContext task) {
      if (writer == null) {
        BuildSpiller.Writer created = spiller().newWriter();
        for (Chunk page : pages) {
          task.checkpoint();
          created.add(page, task.scratch());
        }
        pages.clear();
        pageLease.close();
        memory.grant().release(reservedBytes);
        writer = created;
      }
      return writer;
    }
  }
}
