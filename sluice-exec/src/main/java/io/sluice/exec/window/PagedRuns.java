package io.sluice.exec.window;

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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The starts of runs on disk: one page of them for each page of rows that has any.
final class PagedRuns {
  private final PagedRows rows;
  private final PagedRows starts;

  /// For each page of rows, the runs that start before it; and last all runs.
  private final int[] runsBefore;

  /// A run starts wherever one of the columns changes.
  PagedRuns(
      PagedRows rows, List<Column> keys, List<Column> columns, WorkArea area, TaskContext task) {
    this.rows = rows;
    SpilledRows file = area.newRows();
    int[] keyPositions = Rows.positions(keys, columns);
    runsBefore = new int[rows.pageCount() + 1];
    PagedRows.@Nullable Page[] written = new PagedRows.Page[rows.pageCount()];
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
            Chunk found =
                startsIn(pages.get(page), previous, rows.firstRow(page), keys, worker.scratch());
            runsBefore[page + 1] = found.rowCount();
            written[page] = found.rowCount() == 0 ? null : PagedRows.Page.write(found, file);
          };
        });
    for (int page = 0; page < rows.pageCount(); page++) {
      runsBefore[page + 1] += runsBefore[page];
    }
    starts = new PagedRows(file, Arrays.stream(written).filter(Objects::nonNull).toList());
  }

  Runs newReader(TaskContext task) {
    return new Reader(new PagedColumn(starts, 0, task));
  }

  void close() {
    starts.close();
  }

  private static Chunk startsIn(
      Chunk page, @Nullable Chunk previous, int firstPosition, List<Column> keys, Scratch scratch) {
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
    long[] positions = scratch.longs(count);
    positions[0] = firstPosition;
    int found = beginsRun[0] ? 1 : 0;
    for (int row = 1; row < count; row++) {
      positions[found] = firstPosition + row;
      found += endsRun[row - 1] ? 1 : 0;
    }
    return new Chunk(new Vector[] {new LongVector(positions, null)}, found);
  }

  final class Reader extends Runs {
    private final PagedColumn column;

    private Reader(PagedColumn column) {
      this.column = column;
    }

    @Override
    int count() {
      return starts.rowCount();
    }

    @Override
    int start(int run) {
      if (run == count()) {
        return rows.rowCount();
      }
      int place = column.seek(run);
      return (int) ((LongVector) column.page()).values()[place];
    }

    @Override
    int runOf(int position) {
      int page = rows.pageOf(position);
      int first = runsBefore[page];
      return first
          - 1
          + Rows.firstWhere(runsBefore[page + 1] - first, run -> start(first + run) > position);
    }
  }
}
