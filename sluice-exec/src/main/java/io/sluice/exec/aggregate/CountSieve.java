package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.spi.ColumnCutoff;
import io.sluice.exec.spi.Cutoff;
import io.sluice.plan.Plan;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// For an aggregate whose groups with the greatest counts are all that a sort above it keeps.
///
/// Adding up the counts by a few bits of the keys' hashes bounds each group's count without reading
/// a key. Where a few groups stand out, that rules out nearly all states before they are merged.
///
/// @param column that of the count among the states
record CountSieve(int column, Cutoff cutoff) {
  private static final int MAX_CELLS = 1 << 16;
  private static final int ROWS_PER_CELL = 2;

  /// States that pass are copied one by one, which costs more than copying them all in runs.
  private static final int MIN_ROWS_PER_PASSED_ROW = 4;

  /// Takes one row of a page.
  @FunctionalInterface
  interface Receiver {
    void accept(StatePage page, int row);
  }

  /// Null unless the column is a count of the aggregate, and the sort wants the greatest.
  static @Nullable CountSieve of(
      Plan.Aggregate node, StateLayout layout, @Nullable ColumnCutoff wanted) {
    for (int call = 0; wanted != null && call < node.calls().size(); call++) {
      if (node.calls().get(call).output().equals(wanted.column())
          && node.calls().get(call).function().name().equals("count")
          && wanted.cutoff().isDescending()) {
        return new CountSieve(layout.slotsOfCall(call).getFirst().firstColumn(), wanted.cutoff());
      }
    }
    return null;
  }

  /// Hands over all states in some partitions of the groups that the sort may still keep, and a few
  /// more groups, whole. Returns false, having done nothing, if those are too many.
  boolean trySift(
      List<StatePage> pages,
      int firstPartition,
      int endPartition,
      long rowCount,
      Scratch scratch,
      Receiver receiver) {
    long least = cutoff.bound();
    if (least <= ROWS_PER_CELL) {
      return false;
    }
    int cellCount = Integer.highestOneBit(Math.clamp(rowCount / ROWS_PER_CELL, 1, MAX_CELLS));
    long[] totals = scratch.longs(cellCount);
    int[] rowsInCells = scratch.ints(cellCount);
    Arrays.fill(totals, 0, cellCount, 0);
    Arrays.fill(rowsInCells, 0, cellCount, 0);
    for (StatePage page : pages) {
      addUp(page, firstPartition, endPartition, cellCount - 1, totals, rowsInCells);
    }
    long passedRows = 0;
    for (int cell = 0; cell < cellCount; cell++) {
      passedRows += totals[cell] >= least ? rowsInCells[cell] : 0;
    }
    if (passedRows > rowCount / MIN_ROWS_PER_PASSED_ROW) {
      return false;
    }
    for (StatePage page : passedRows == 0 ? List.<StatePage>of() : pages) {
      int[] hashes = requireNonNull(page.hashes());
      for (int row = page.starts()[firstPartition]; row < page.starts()[endPartition]; row++) {
        if (totals[hashes[row] & cellCount - 1] >= least) {
          receiver.accept(page, row);
        }
      }
    }
    return true;
  }

  private void addUp(
      StatePage page, int firstPartition, int endPartition, int mask, long[] totals, int[] rows) {
    int[] hashes = requireNonNull(page.hashes());
    long[] counts = ((LongVector) page.rows().column(column)).values();
    int step = page.isConstant(column) ? 0 : 1;
    for (int row = page.starts()[firstPartition]; row < page.starts()[endPartition]; row++) {
      totals[hashes[row] & mask] += counts[row * step];
      rows[hashes[row] & mask]++;
    }
  }
}
