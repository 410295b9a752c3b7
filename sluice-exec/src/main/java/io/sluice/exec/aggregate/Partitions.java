package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Pages of states, seen as slices: ranges of partitions that hold enough rows to be worth a table,
/// and no more, so that the table stays in cache. Slices share no key.
final class Partitions {
  private static final int MIN_SLICE_ROWS = 1 << 13;

  private final StateLayout layout;
  private final List<StatePage> pages;

  /// Each slice's first partition, and last the number of partitions.
  private final List<Integer> boundaries = new ArrayList<>(List.of(0));

  private final List<Long> sizes = new ArrayList<>();
  private final long usualSize;
  private long rowCount;

  Partitions(StateLayout layout, List<StatePage> pages) {
    this.layout = layout;
    this.pages = pages;
    long sliceRows = 0;
    for (int partition = 0; partition < StatePage.PARTITIONS; partition++) {
      for (StatePage page : pages) {
        sliceRows += page.starts()[partition + 1] - page.starts()[partition];
      }
      if (sliceRows >= MIN_SLICE_ROWS || partition == StatePage.PARTITIONS - 1) {
        boundaries.add(partition + 1);
        sizes.add(sliceRows);
        rowCount += sliceRows;
        sliceRows = 0;
      }
    }
    usualSize = sizes.stream().sorted().toList().get((sizes.size() - 1) / 2);
  }

  long rowCount() {
    return rowCount;
  }

  int sliceCount() {
    return boundaries.size() - 1;
  }

  /// Hashes spread distinct keys evenly, so a slice that stands out holds a hot one.
  boolean isSwollen(int slice) {
    return sizes.get(slice) > usualSize * 5 / 4;
  }

  /// Whether merging would at least halve the rows, to judge by one slice.
  boolean isWorthMerging(GroupTable emptyTable, TaskContext task) {
    long rows = merge(0, emptyTable, task);
    int groups = emptyTable.groupCount();
    emptyTable.clear();
    return groups <= rows / 2;
  }

  /// Adds a slice's rows to the table, and returns their number.
  long merge(int slice, GroupTable table, TaskContext task) {
    Cursor cursor = new Cursor(slice);
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    long rows = 0;
    for (Chunk chunk = cursor.next(scratch); chunk != null; chunk = cursor.next(scratch)) {
      task.checkpoint();
      table.add(chunk, scratch);
      rows += chunk.rowCount();
      scratch.release(mark);
    }
    scratch.release(mark);
    return rows;
  }

  /// Reads one slice's rows as they are.
  final class Cursor {
    private final int firstPartition;
    private final int endPartition;
    private int pageIndex;
    private int rowsRead;

    Cursor(int slice) {
      firstPartition = boundaries.get(slice);
      endPartition = boundaries.get(slice + 1);
    }

    @Nullable Chunk next(Scratch scratch) {
      RowBuffer buffer = new RowBuffer(layout.types(), scratch, Chunk.MAX_ROWS);
      while (pageIndex < pages.size() && buffer.rowCount() < Chunk.MAX_ROWS) {
        StatePage page = pages.get(pageIndex);
        int from = page.starts()[firstPartition] + rowsRead;
        int left = page.starts()[endPartition] - from;
        int count = Math.min(left, Chunk.MAX_ROWS - buffer.rowCount());
        page.appendTo(buffer, from, count);
        rowsRead += count;
        if (count == left) {
          pageIndex++;
          rowsRead = 0;
        }
      }
      return buffer.rowCount() == 0 ? null : buffer.view();
    }
  }
}
