package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.PageCache;
import io.sluice.exec.sort.PagedRows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The starts of runs on disk: a bit for each row of the pages that have any.
final class PagedRuns {
  private static final int CACHED_PAGES = 4;

  private final PagedRows rows;
  private final SpilledRows file;

  /// Where each page's bits lie in the file.
  private final int[] indexes;

  /// For each page, the runs that start before it; and last all runs.
  private final int[] runsBefore;

  /// A run starts wherever one of the keys changes.
  PagedRuns(
      PagedRows rows, List<Column> keys, List<Column> columns, WorkArea area, TaskContext task) {
    this.rows = rows;
    file = area.newRows();
    indexes = new int[rows.pageCount()];
    runsBefore = new int[rows.pageCount() + 1];
    int[] keyPositions = Rows.positions(keys, columns);
    PagedTable.overPages(
        rows,
        task,
        worker -> {
          PageCache<Chunk> pages =
              new PageCache<>(
                  2,
                  worker,
                  (page, owner) -> rows.read(page, keyPositions, owner.query().newLease()));
          return page -> {
            Chunk previous = page == 0 ? null : pages.get(page - 1);
            long[] bits = startsIn(pages.get(page), previous, keys, worker.scratch());
            runsBefore[page + 1] = Arrays.stream(bits).mapToInt(Long::bitCount).sum();
            if (runsBefore[page + 1] > 0) {
              indexes[page] =
                  file.add(new Chunk(new Vector[] {new LongVector(bits, null)}, bits.length));
            }
          };
        });
    for (int page = 0; page < rows.pageCount(); page++) {
      runsBefore[page + 1] += runsBefore[page];
    }
  }

  Runs newReader(TaskContext task) {
    return new Reader(task);
  }

  void close() {
    file.close();
  }

  private static long[] startsIn(
      Chunk page, @Nullable Chunk previous, List<Column> keys, Scratch scratch) {
    int count = page.rowCount();
    boolean[] beginsRun = {previous == null};
    boolean[] endsRun = Rows.newFlags(count, scratch);
    int[] following = Slice.ascending(1, count, scratch);
    for (int key = 0; key < keys.size(); key++) {
      SqlType type = keys.get(key).type();
      KeyEquality.markDifferent(
          type, page.column(key), Rows.all(), page.column(key), following, count - 1, endsRun);
      if (previous != null) {
        KeyEquality.markDifferent(
            type,
            previous.column(key),
            new int[] {previous.rowCount() - 1},
            page.column(key),
            Rows.all(),
            1,
            beginsRun);
      }
    }
    long[] bits = new long[Math.ceilDiv(count, Long.SIZE)];
    bits[0] = beginsRun[0] ? 1 : 0;
    for (int row = 1; row < count; row++) {
      bits[row / Long.SIZE] |= (endsRun[row - 1] ? 1L : 0L) << row;
    }
    return bits;
  }

  private int[] readStarts(int page, TaskContext task) {
    Lease lease = task.query().newLease();
    Chunk stored = file.read(indexes[page], lease);
    long[] bits = ((LongVector) stored.column(0)).values();
    int[] starts = lease.ints(runsBefore[page + 1] - runsBefore[page]);
    int found = 0;
    for (int word = 0; word < stored.rowCount(); word++) {
      int first = rows.firstRow(page) + word * Long.SIZE;
      for (long left = bits[word]; left != 0; left &= left - 1) {
        starts[found++] = first + Long.numberOfTrailingZeros(left);
      }
    }
    return starts;
  }

  final class Reader extends Runs {
    private final PageCache<int[]> cache;

    /// The starts of the runs from `firstRun` up to `endRun`.
    private int[] starts = {};

    private int firstRun;
    private int endRun;

    private Reader(TaskContext task) {
      cache = new PageCache<>(CACHED_PAGES, task, PagedRuns.this::readStarts);
    }

    @Override
    int count() {
      return runsBefore[indexes.length];
    }

    @Override
    int start(int run) {
      if (run < firstRun || run >= endRun) {
        if (run == count()) {
          return rows.rowCount();
        }
        turnTo(Rows.firstWhere(indexes.length, page -> runsBefore[page + 1] > run));
      }
      return starts[run - firstRun];
    }

    @Override
    int runOf(int position) {
      int page = rows.pageOf(position);
      int first = runsBefore[page];
      return first
          - 1
          + Rows.firstWhere(runsBefore[page + 1] - first, run -> start(first + run) > position);
    }

    private void turnTo(int page) {
      starts = cache.get(page);
      firstRun = runsBefore[page];
      endRun = runsBefore[page + 1];
    }
  }
}
