package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The order of several runs, as numbered ranges that any tasks can read at once. Of equal rows,
/// those of an earlier run come first.
///
/// A range's rows are laid end to end and sorted again, which is faster than picking them one by
/// one from many runs.
final class RunMerge implements AutoCloseable {
  /// The blocks that a range shares with the one before it may take this part of a task's memory.
  private static final int SHARED_BLOCKS_DIVISOR = 3;

  private final List<SpilledRun> runs;
  private final SortSpace space;
  private final RowOrder order;
  private final List<MergePlan.Cut> cuts;
  private final int rangeCount;
  private final long grantedBytes;

  private RunMerge(List<SpilledRun> runs, SortSpace space, TaskContext task) {
    this.runs = runs;
    this.space = space;
    order = RowOrder.of(space.keys(), space.columns());
    MergePlan plan = new MergePlan(runs, space, task);
    cuts = plan.cuts();
    rangeCount =
        (int)
            cuts.stream()
                .limit(cuts.size() - 1L)
                .filter(cut -> cut.begunRows() - sharedRows(cut) < space.limit())
                .count();
    grantedBytes = plan.peakBytes() * Math.min(space.threads(), rangeCount);
    space.area().grant().add(grantedBytes);
  }

  /// First merges neighbours into longer runs, while there are too many to be read side by side.
  static RunMerge of(List<SpilledRun> given, SortSpace space, TaskContext task) {
    List<SpilledRun> runs = new ArrayList<>(given);
    long room = space.taskBytes(space.threads()) / SHARED_BLOCKS_DIVISOR;
    long needed = runs.stream().mapToLong(run -> run.blockBytes(space.footprint())).sum();
    for (int first = 0;
        needed > room && runs.size() > 2;
        first = first + 2 < runs.size() ? first + 1 : 0) {
      int end = first;
      long taken = 0;
      // It takes no more runs than will leave few enough.
      for (; end < runs.size(); end++) {
        long bytes = runs.get(end).blockBytes(space.footprint());
        if (end >= first + 2 && (taken + bytes > room || needed - taken + 2 * bytes <= room)) {
          break;
        }
        taken += bytes;
      }
      List<SpilledRun> group = runs.subList(first, end);
      SpilledRun merged;
      try (RunMerge merge = new RunMerge(List.copyOf(group), space, task)) {
        merged = merge.toRun(task);
      }
      group.clear();
      group.add(merged);
      needed += merged.blockBytes(space.footprint()) - taken;
    }
    return new RunMerge(runs, space, task);
  }

  long rowCount() {
    return cuts.getLast().begunRows();
  }

  /// The range's rows, which lie in the task's leases.
  private SortedPiece read(int range, SoloTask task) {
    MergePlan.Cut start = cuts.get(range);
    MergePlan.Cut end = cuts.get(range + 1);
    Lease lease = task.newLease();
    RowBuffer rows =
        new RowBuffer(
            space.types(), lease, (int) (end.begunRows() - start.begunRows() + sharedRows(start)));
    Chunk first = firstRow(start, task);
    Chunk next = end.run() < 0 ? first : firstRow(end, task);
    long rowsBefore = start.begunRows();
    int mark = task.scratch().mark();
    for (int run = 0; run < runs.size(); run++) {
      task.checkpoint();
      int shared = start.begunBlocks()[run] - 1;
      int last = end.begunBlocks()[run] - 1;
      for (int index = run == start.run() ? shared + 1 : Math.max(shared, 0);
          index <= last;
          index++) {
        Chunk block = runs.get(run).read(index, task.scratch());
        int from = index == shared ? rowsBefore(first, run < start.run(), block) : 0;
        int to =
            index == last && end.run() >= 0 && run != end.run()
                ? rowsBefore(next, run < end.run(), block)
                : block.rowCount();
        rowsBefore -= index == shared ? block.rowCount() - from : 0;
        if (from < to) {
          rows.append(block, _ -> from, to - from);
        }
        task.scratch().release(mark);
      }
    }
    return rowsBefore >= space.limit()
        ? SortedPiece.EMPTY
        : SortedPiece.of(space, rows.view(), space.limit() - rowsBefore, task, lease);
  }

  /// Hands each range to the writer, on all threads, and returns its answers in order.
  <T> List<T> writeRanges(TaskContext task, BiFunction<SortedPiece, SoloTask, T> writer) {
    AtomicReferenceArray<T> written = new AtomicReferenceArray<>(rangeCount);
    Jobs.run(
        task,
        rangeCount,
        true,
        (range, worker) -> {
          try (SoloTask solo = new SoloTask(worker)) {
            written.set(range, writer.apply(read(range, solo), solo));
          }
        });
    return IntStream.range(0, rangeCount).mapToObj(written::get).toList();
  }

  /// Each range is a morsel. Closing the source closes the merge.
  MorselSource source() {
    return new MorselSource() {
      @Override
      public int open(TaskContext task) {
        return rangeCount;
      }

      @Override
      public Reader newReader(TaskContext task) {
        return new RangeReader(new SoloTask(task));
      }

      @Override
      public void close() {
        RunMerge.this.close();
      }
    };
  }

  @Override
  public void close() {
    runs.forEach(run -> run.file().close());
    space.area().grant().release(grantedBytes);
  }

  private SpilledRun toRun(TaskContext task) {
    SpilledRows file = space.area().newRows();
    return SpilledRun.joined(
        file, writeRanges(task, (rows, solo) -> SpilledRun.write(rows, file, space, solo)));
  }

  /// The rows of the blocks that may lie on both sides of a cut.
  private long sharedRows(MergePlan.Cut cut) {
    return IntStream.range(0, runs.size())
        .filter(run -> cut.begunBlocks()[run] > 0)
        .mapToLong(run -> runs.get(run).blocks().get(cut.begunBlocks()[run] - 1).rowCount())
        .sum();
  }

  private Chunk firstRow(MergePlan.Cut cut, SoloTask task) {
    int mark = task.scratch().mark();
    Chunk row =
        runs.get(cut.run())
            .read(cut.begunBlocks()[cut.run()], task.scratch())
            .copy(0, 1, task.newLease());
    task.scratch().release(mark);
    return row;
  }

  private int rowsBefore(Chunk bound, boolean withTies, Chunk block) {
    return Rows.firstWhere(
        block.rowCount(), row -> order.compare(block, row, bound, 0, 0) >= (withTies ? 1 : 0));
  }

  private final class RangeReader implements MorselSource.Reader {
    private final SoloTask task;
    private int range;
    private @Nullable SortedPiece rows;
    private int next;

    RangeReader(SoloTask task) {
      this.task = task;
    }

    @Override
    public void start(int morsel) {
      task.close();
      range = morsel;
      rows = null;
      next = 0;
    }

    @Override
    public @Nullable Chunk next() {
      // Reading begins only now, when the batch before has been ended.
      if (rows == null) {
        rows = read(range, task);
      }
      int count = Math.min(Chunk.MAX_ROWS, rows.rowCount() - next);
      next += count;
      return count == 0 ? null : rows.slice(next - count, count, task.scratch());
    }

    @Override
    public void close() {
      task.close();
    }
  }
}
