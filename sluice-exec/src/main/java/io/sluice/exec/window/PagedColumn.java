package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.PageCache;
import io.sluice.exec.sort.PagedRows;
import io.sluice.exec.spi.TaskContext;

/// One task's way to a column on disk, which is fast for rows near those that it read last.
final class PagedColumn {
  private static final int CACHED_PAGES = 4;

  private final PagedRows rows;
  private final PageCache<Vector> cache;
  private Vector page = Rows.zeros();
  private int firstRow;
  private int endRow;

  PagedColumn(PagedRows rows, int column, TaskContext task) {
    this.rows = rows;
    cache =
        new PageCache<>(
            CACHED_PAGES, task, (page, owner) -> rows.read(page, column, owner.query().newLease()));
  }

  /// Turns to the row's page, and returns the row's place in it.
  int seek(int row) {
    if (!holds(row)) {
      int number = rows.pageOf(row);
      page = cache.get(number);
      firstRow = rows.firstRow(number);
      endRow = rows.firstRow(number + 1);
    }
    return row - firstRow;
  }

  Vector page() {
    return page;
  }

  /// Copies the values of some rows into the scratch.
  ///
  /// @param work is left empty
  Vector gather(SqlType type, int[] wanted, int count, Scratch scratch, Lease work) {
    VectorBuilder values = VectorBuilder.of(type, scratch, count);
    int[] places = scratch.ints(count);
    for (int next = 0; next < count; ) {
      seek(wanted[next]);
      int found = 0;
      while (next < count && holds(wanted[next])) {
        places[found++] = wanted[next++] - firstRow;
      }
      values.append(page.gather(places, found, work), 0, found);
      work.close();
    }
    return values.build();
  }

  private boolean holds(int row) {
    return row >= firstRow && row < endRow;
  }
}
