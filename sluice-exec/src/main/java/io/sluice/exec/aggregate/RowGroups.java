package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The group of each row of a chunk.
///
/// With few groups, it also adds up columns for [ExactSum]s, several in one pass and without
/// overflow checks. Neighbouring rows add to different copies of a group's sum, so that no addition
/// waits for the store of the one before.
final class RowGroups {
  /// A chunk of such values cannot overflow 64 bits.
  private static final long MAX_SAFE_MAGNITUDE = Long.MAX_VALUE / Chunk.MAX_ROWS;

  private static final int COPY_BITS = 2;
  private static final int CELL_BITS = 2;
  private static final int MAX_COLUMNS_PER_PASS = 3;

  /// Otherwise clearing and collecting the cells would cost more than it saves.
  private static final int MIN_ROWS_PER_GROUP = 32;

  /// The same with one copy, which pays from two columns on.
  private static final int MIN_ROWS_PER_LONE_CELL = 8;

  private record Deferred(ExactSum sum, int column, long magnitude) {}

  private final int[] ids;
  private final int rowCount;
  private final int groupCount;
  private final Scratch scratch;

  private final List<Deferred> deferred = new ArrayList<>();

  /// Each array once: all counts of columns without NULLs read the same array of ones.
  private final List<long[]> columns = new ArrayList<>();

  RowGroups(int[] ids, int rowCount, int groupCount, Scratch scratch) {
    this.ids = ids;
    this.rowCount = rowCount;
    this.groupCount = groupCount;
    this.scratch = scratch;
  }

  int[] ids() {
    return ids;
  }

  /// All groups so far, including those that no row of this chunk belongs to.
  int groupCount() {
    return groupCount;
  }

  Scratch scratch() {
    return scratch;
  }

  boolean areFew() {
    return groupCount <= rowCount / MIN_ROWS_PER_GROUP;
  }

  RowGroups gather(int[] rows, int count) {
    int[] gathered = scratch.ints(count);
    for (int i = 0; i < count; i++) {
      gathered[i] = ids[rows[i]];
    }
    return new RowGroups(gathered, count, groupCount, scratch);
  }

  /// Takes on adding the values to the sum, if that is faster and safe.
  boolean deferSum(ExactSum sum, LongVector values) {
    if (groupCount > rowCount / MIN_ROWS_PER_LONE_CELL) {
      return false;
    }
    KeyRange range = KeyRange.declared(values);
    range = isSafe(range) ? range : KeyRange.measure(values, rowCount);
    if (!isSafe(range)) {
      return false;
    }
    long magnitude = Math.max(-range.min(), range.max()) * rowCount;
    if (groupCount == 1) {
      sum.addTotals(new long[] {total(values.values(), range, rowCount)}, magnitude);
      return true;
    }
    if (!columns.contains(values.values())) {
      columns.add(values.values());
    }
    deferred.add(new Deferred(sum, columns.indexOf(values.values()), magnitude));
    return true;
  }

  void runDeferredSums() {
    if (deferred.isEmpty()) {
      return;
    }
    int[] places = placesOfRows();
    long[][] totals = new long[columns.size()][];
    for (int first = 0; first < totals.length; first += MAX_COLUMNS_PER_PASS) {
      int width = Math.min(MAX_COLUMNS_PER_PASS, totals.length - first);
      long[] cells = addUp(columns.subList(first, first + width), places);
      for (int column = 0; column < width; column++) {
        totals[first + column] = collect(cells, column);
      }
    }
    for (Deferred each : deferred) {
      each.sum().addTotals(totals[each.column()], each.magnitude());
    }
  }

  private static boolean isSafe(KeyRange range) {
    return range.min() >= -MAX_SAFE_MAGNITUDE && range.max() <= MAX_SAFE_MAGNITUDE;
  }

  private long[] addUp(List<long[]> pass, int[] places) {
    int cellCount = groupCount << copyBits() + CELL_BITS;
    long[] cells = scratch.longs(cellCount);
    Arrays.fill(cells, 0, cellCount, 0);

    switch (pass.size()) {
      case 1 -> addOne(pass.get(0), places, rowCount, cells);
      case 2 -> addTwo(pass.get(0), pass.get(1), places, rowCount, cells);
      default -> addThree(pass.get(0), pass.get(1), pass.get(2), places, rowCount, cells);
    }
    return cells;
  }

  private long[] collect(long[] cells, int column) {
    long[] totals = new long[groupCount];
    int copyBits = copyBits();
    for (int copy = 0; copy < groupCount << copyBits; copy++) {
      totals[copy >> copyBits] += cells[(copy << CELL_BITS) + column];
    }
    return totals;
  }

  private int copyBits() {
    return areFew() ? COPY_BITS : 0;
  }

  /// Each row's first cell.
  private int[] placesOfRows() {
    int[] places = scratch.ints(rowCount);
    int copyBits = copyBits();
    int[] rows = Rows.all();
    for (int row = 0; row < rowCount; row++) {
      places[row] = (ids[row] << copyBits | rows[row] & (1 << copyBits) - 1) << CELL_BITS;
    }
    return places;
  }

  /// The compiler vectorizes a sum only if the loop does something else too, so it adds distances.
  private static long total(long[] values, KeyRange range, int count) {
    long min = range.min();
    long distances = 0;
    for (int row = 0; min < range.max() && row < count; row++) {
      distances += values[row] - min;
    }
    return min * count + distances;
  }

  private static void addOne(long[] first, int[] places, int count, long[] cells) {
    for (int row = 0; row < count; row++) {
      cells[places[row]] += first[row];
    }
  }

  private static void addTwo(long[] first, long[] second, int[] places, int count, long[] cells) {
    for (int row = 0; row < count; row++) {
      int cell = places[row];
      cells[cell] += first[row];
      cells[cell + 1] += second[row];
    }
  }

  private static void addThree(
      long[] first, long[] second, long[] third, int[] places, int count, long[] cells) {
    for (int row = 0; row < count; row++) {
      int cell = places[row];
      cells[cell] += first[row];
      cells[cell + 1] += second[row];
      cells[cell + 2] += third[row];
    }
  }
}
