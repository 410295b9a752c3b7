package io.sluice.exec.sort;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Grant;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// Collects rows that are to be sorted. They stay in memory while the grant would cover their sort.
/// Once it would not, each task sorts what it has into a run on disk whenever its share is full.
public final class SortInput implements AutoCloseable {
  /// The objects around one column of a page.
  private static final int VECTOR_BYTES = 96;

  private static final long MAX_PAGE_TEXT_BYTES = 256 << 10;
  private static final long MAX_PAGE_BYTES = 512 << 10;
  private static final int PAGES_PER_TASK = 16;

  private final SortSpace space;
  private final Grant grant;
  private final QueryContext query;
  private final CollectedRows collected;
  private final List<Collector> collectors = new CopyOnWriteArrayList<>();
  private final AtomicInteger busyCollectors = new AtomicInteger();
  private volatile boolean isSpilling;
  private long tableBytes;

  /// @param limit rows after so many of the order may be dropped
  public SortInput(
      List<SortKey> keys, long limit, List<Column> columns, WorkArea area, QueryContext query) {
    this.query = query;
    space =
        new SortSpace(
            keys,
            limit,
            columns,
            Footprint.of(Column.types(columns), keys.size()),
            area,
            query.threads());
    grant = area.grant();
    collected = new CollectedRows(space.types(), query);
  }

  /// One task's way in. It takes chunks of any length.
  public Stage newStage(TaskContext task) {
    Collector collector = new Collector(task);
    collectors.add(collector);
    busyCollectors.incrementAndGet();
    return collector;
  }

  /// All rows, unsorted, as [CollectedRows] gives them; or null if they do not fit. Called once,
  /// after every stage has finished.
  ///
  /// @param laterBytes what the caller will keep for each row once it has sorted them
  public @Nullable Chunk inMemory(long laterBytes, TaskContext task) {
    long rowCount = sum(each -> each.rowCount);
    long textBytes = sum(each -> each.textBytes);
    long granted = sum(each -> each.grantedBytes);
    long peak =
        space
            .footprint()
            .followedBy(laterBytes)
            .peakBytes(rowCount, textBytes, sum(Collector::pageBytes));
    if (isSpilling
        || !Footprint.fitsArrays(rowCount, textBytes)
        || !tryGrow(granted, peak, Math.max(granted, SortSpace.MIN_TASK_BYTES))) {
      return null;
    }
    tableBytes = peak;
    collectors.forEach(each -> collected.adopt(each.pages, each.lease));
    collectors.clear();
    return collected.concatenate(task);
  }

  /// Says that of all that was granted for [#inMemory], only the table and so much more is kept.
  public void keepOnly(long otherBytes) {
    long kept = collected.heldBytes() + otherBytes;
    grant.add(kept - tableBytes);
    tableBytes = kept;
  }

  /// The rows in order, for when they do not fit.
  RunMerge onDisk(TaskContext task) {
    Jobs.run(task, collectors.size(), true, (index, worker) -> collectors.get(index).spill(worker));
    List<SpilledRun> runs = collectors.stream().flatMap(each -> each.runs.stream()).toList();
    collectors.clear();
    return RunMerge.of(runs, space, task);
  }

  /// The rows in order, for when they do not fit and are to be read by their numbers. Until
  /// [#close], the grant then covers some pages for each task.
  public PagedRows inPages(TaskContext task) {
    SpilledRows file = space.area().newRows();
    long pageBytes = Math.min(space.taskBytes(space.threads()) / PAGES_PER_TASK, MAX_PAGE_BYTES);
    List<PagedRows.Page> pages;
    try (RunMerge merge = onDisk(task)) {
      if (merge.rowCount() > PagedRows.MAX_ROWS) {
        throw new SluiceException(
            SqlState.PROGRAM_LIMIT_EXCEEDED,
            "a window would hold more than " + PagedRows.MAX_ROWS + " rows on one node");
      }
      pages =
          merge.writeRanges(task, (rows, solo) -> writePages(rows, pageBytes, file, solo)).stream()
              .flatMap(List::stream)
              .toList();
    }
    keepOnly(pageBytes * PAGES_PER_TASK * space.threads());
    return new PagedRows(file, pages);
  }

  SortSpace space() {
    return space;
  }

  /// Frees the rows that [#inMemory] gave.
  @Override
  public void close() {
    collected.close();
    grant.release(tableBytes);
    tableBytes = 0;
  }

  private List<PagedRows.Page> writePages(
      SortedPiece rows, long pageBytes, SpilledRows file, SoloTask task) {
    List<PagedRows.Page> pages = new ArrayList<>();
    rows.forEachSlice(
        Chunk.MAX_ROWS,
        pageBytes,
        space,
        task,
        some -> pages.addAll(PagedRows.Page.write(some, file)));
    return pages;
  }

  private long sum(ToLongFunction<Collector> amount) {
    return collectors.stream().mapToLong(amount).sum();
  }

  /// Up to `sureBytes`, it does not ask.
  private boolean tryGrow(long fromBytes, long toBytes, long sureBytes) {
    if (toBytes > sureBytes) {
      return grant.tryAdd(toBytes - fromBytes);
    }
    grant.add(toBytes - fromBytes);
    return true;
  }

  private final class Collector implements Stage {
    private final TaskContext task;
    private final Lease lease = query.newLease();
    private final List<Chunk> pages = new ArrayList<>();
    private final List<SpilledRun> runs = new ArrayList<>();
    private long rowCount;
    private long textBytes;
    private long grantedBytes;

    Collector(TaskContext task) {
      this.task = task;
    }

    @Override
    public void push(Chunk chunk) {
      for (int from = 0; from < chunk.rowCount(); from += Chunk.MAX_ROWS) {
        add(chunk, from, Math.min(Chunk.MAX_ROWS, chunk.rowCount() - from));
      }
    }

    @Override
    public void finish() {
      if (isSpilling) {
        spill(task);
      }
      busyCollectors.decrementAndGet();
    }

    private void add(Chunk chunk, int from, int count) {
      long text = Footprint.textBytes(chunk, from, count);
      if (text > MAX_PAGE_TEXT_BYTES && count > 1) {
        add(chunk, from, count / 2);
        add(chunk, from + count / 2, count - count / 2);
        return;
      }
      if (!tryMakeRoom(count, text)) {
        isSpilling = true;
        spill(task);
        tryMakeRoom(count, text);
      }
      pages.add(chunk.copy(from, count, lease));
      rowCount += count;
      textBytes += text;
    }

    /// There is always room for the first page.
    private boolean tryMakeRoom(int count, long text) {
      long needed = space.footprint().peakBytes(rowCount + count, textBytes + text, pageBytes());
      if (needed <= grantedBytes) {
        return true;
      }
      long share = space.taskBytes(busyCollectors.get());
      // While others have more than their share and are yet to spill, its runs must not be tiny.
      long sure = pages.isEmpty() ? needed : Math.max(share / 2, SortSpace.MIN_TASK_BYTES);
      boolean isTooMuch =
          isSpilling && needed > Math.max(share, sure)
              || !Footprint.fitsArrays(rowCount + count, textBytes + text);
      if (isTooMuch || !tryGrow(grantedBytes, needed, sure)) {
        return false;
      }
      grantedBytes = needed;
      return true;
    }

    private long pageBytes() {
      return lease.heldBytes() + (long) pages.size() * space.columns().size() * VECTOR_BYTES;
    }

    private void spill(TaskContext worker) {
      if (pages.isEmpty()) {
        return;
      }
      try (SoloTask solo = new SoloTask(worker)) {
        CollectedRows own = new CollectedRows(space.types(), solo);
        own.adopt(pages, lease);
        // A task that has the input to itself lets the other threads help.
        TaskContext sorter = busyCollectors.get() == 1 ? worker : solo;
        SortedPiece sorted =
            SortedPiece.of(space, own.concatenate(solo), space.limit(), sorter, solo.newLease());
        runs.add(SpilledRun.write(sorted, space.area().newRows(), space, solo));
      }
      grant.release(grantedBytes);
      grantedBytes = 0;
      rowCount = 0;
      textBytes = 0;
    }
  }
}
