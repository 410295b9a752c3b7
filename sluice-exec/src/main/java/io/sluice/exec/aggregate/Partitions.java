package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Pages of states, seen as slices: ranges of partitions, which share no key.
final class Partitions {
  private static final int MIN_SLICE_ROWS = 1 << 13;
  private static final long MAX_SLICE_BYTES = 8 << 20;

  private final StateLayout layout;
  private final List<StatePage> pages;

  /// Each slice's first partition, and last the number of partitions.
  private final List<Integer> boundaries = new ArrayList<>(List.of(0));

  private final List<Long> sizes = new ArrayList<>();
  private final long usualSize;
  private final int rowsPerChunk;
  private long rowCount;

  /// Takes states that belong to a slice.
  @FunctionalInterface
  interface Receiver {
    void accept(int slice, Chunk states);
  }

  /// A slice ends once it has both that many partitions and that many chunks' worth of rows.
  private Partitions(StateLayout layout, List<StatePage> pages, int minWidth, int minChunks) {
    this.layout = layout;
    this.pages = pages;
    rowsPerChunk =
        Pieces.rowsPerPiece(
            pages.stream().mapToLong(page -> page.rows().rowCount()).sum(),
            pages.stream().mapToLong(page -> Pieces.textBytes(page.rows())).sum());
    long sliceRows = 0;
    for (int end = minWidth; end <= StatePage.PARTITIONS; end += minWidth) {
      for (StatePage page : pages) {
        sliceRows += page.starts()[end] - page.starts()[end - minWidth];
      }
      if (sliceRows >= (long) minChunks * rowsPerChunk || end == StatePage.PARTITIONS) {
        boundaries.add(end);
        sizes.add(sliceRows);
        rowCount += sliceRows;
        sliceRows = 0;
      }
    }
    usualSize = sizes.stream().sorted().toList().get((sizes.size() - 1) / 2);
  }

  /// Slices with enough rows to be worth a table, and no more, so that the table stays in cache.
  static Partitions inCache(StateLayout layout, List<StatePage> pages) {
    return new Partitions(layout, pages, 1, MIN_SLICE_ROWS / Chunk.MAX_ROWS);
  }

  /// @param sliceCount a power of two
  static Partitions evenly(StateLayout layout, List<StatePage> pages, int sliceCount) {
    return new Partitions(layout, pages, StatePage.PARTITIONS / sliceCount, 0);
  }

  long rowCount() {
    return rowCount;
  }

  int sliceCount() {
    return boundaries.size() - 1;
  }

  int firstPartition(int slice) {
    return boundaries.get(slice);
  }

  /// Whether merging would at least halve the rows, to judge by one slice.
  boolean isWorthMerging(TaskContext task) {
    try (Cursor sample = new Cursor(true, null, task)) {
      sample.start(0);
      return sample.table.groupCount() <= sizes.getFirst() / 2;
    }
  }

  /// Hands over all states, merged where that is worth it.
  void drain(TaskContext task, Receiver receiver) {
    Scratch scratch = task.scratch();
    try (Cursor reader = new Cursor(isWorthMerging(task), null, task)) {
      int mark = scratch.mark();
      for (int slice = 0; slice < sliceCount(); slice++) {
        task.checkpoint();
        reader.start(slice);
        for (Chunk states; (states = reader.next()) != null; scratch.release(mark)) {
          receiver.accept(slice, states);
        }
      }
    }
  }

  /// One task's way to the states, a slice at a time.
  final class Cursor implements AutoCloseable {
    private final boolean mergesAll;
    private final @Nullable CountSieve sieve;
    private final TaskContext task;
    private final GroupTable table;
    private int firstPartition;
    private int endPartition;
    private int pageIndex = pages.size();
    private int rowsRead;
    private int nextGroup;

    /// @param mergesAll false to leave slices as they are, unless they hold a hot key
    Cursor(boolean mergesAll, @Nullable CountSieve sieve, TaskContext task) {
      this.mergesAll = mergesAll;
      this.sieve = sieve;
      this.task = task;
      table = new GroupTable(layout, MAX_SLICE_BYTES, task.query());
    }

    void start(int slice) {
      if (table.groupCount() > 0) {
        table.clear();
      }
      firstPartition = boundaries.get(slice);
      endPartition = boundaries.get(slice + 1);
      pageIndex = 0;
      rowsRead = 0;
      nextGroup = 0;
      if (sieve != null && tryMergeSifted(sieve, slice)) {
        pageIndex = pages.size();
      } else if (mergesAll || isSwollen(slice)) {
        Scratch scratch = task.scratch();
        int mark = scratch.mark();
        for (Chunk states; (states = nextOfPages()) != null; scratch.release(mark)) {
          task.checkpoint();
          table.add(states, scratch);
        }
      }
    }

    /// In the task's scratch, or null at the slice's end.
    @Nullable Chunk next() {
      int count = Math.min(rowsPerChunk, table.groupCount() - nextGroup);
      nextGroup += count;
      return count == 0 ? nextOfPages() : table.states(nextGroup - count, count, task.scratch());
    }

    @Override
    public void close() {
      table.close();
    }

    private boolean tryMergeSifted(CountSieve sieve, int slice) {
      Scratch scratch = task.scratch();
      int mark = scratch.mark();
      RowBuffer passed = new RowBuffer(layout.types(), scratch, rowsPerChunk);
      Runnable merge =
          () -> {
            task.checkpoint();
            table.add(passed.view(), scratch);
            passed.clear();
          };
      boolean wasSifted =
          sieve.trySift(
              pages,
              firstPartition,
              endPartition,
              sizes.get(slice),
              scratch,
              (page, row) -> {
                page.appendTo(passed, row, 1);
                if (passed.rowCount() == rowsPerChunk) {
                  merge.run();
                }
              });
      if (passed.rowCount() > 0) {
        merge.run();
      }
      scratch.release(mark);
      return wasSifted;
    }

    /// Hashes spread distinct keys evenly, so a slice that stands out holds a hot one.
    private boolean isSwollen(int slice) {
      return sizes.get(slice) > usualSize * 5 / 4;
    }

    private @Nullable Chunk nextOfPages() {
      if (pageIndex == pages.size()) {
        return null;
      }
      RowBuffer buffer = new RowBuffer(layout.types(), task.scratch(), rowsPerChunk);
      while (pageIndex < pages.size() && buffer.rowCount() < rowsPerChunk) {
        StatePage page = pages.get(pageIndex);
        int from = page.starts()[firstPartition] + rowsRead;
        int left = page.starts()[endPartition] - from;
        int count = Math.min(left, rowsPerChunk - buffer.rowCount());
        if (count > 0) {
          page.appendTo(buffer, from, count);
        }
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
