package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows of keys and states, ordered by the radix partition of their key's hash. A column that has
/// one value throughout is held for one chunk only.
///
/// @param starts each partition's first row, and last the number of rows
/// @param hashes the low half of each key's, for a [CountSieve]
record StatePage(Chunk rows, int[] starts, int @Nullable [] hashes) {
  static final int PARTITIONS = 256;

  static final int MAX_ROWS = 1 << 15;

  private static final int HASH_SHIFT = Long.numberOfLeadingZeros(PARTITIONS - 1);

  /// Orders the rows, and cuts them into one page for each lease, so that those of early partitions
  /// can be freed first. Each level partitions anew.
  ///
  /// @param common holds what the pages share
  static List<StatePage> of(
      Chunk states, Grouping grouping, List<Lease> leases, Lease common, Allocator work) {
    int count = states.rowCount();
    long[] hashes = KeyHashes.of(grouping.layout().keyTypes(), states, work);
    for (int round = 0; round < grouping.level(); round++) {
      KeyHashes.mix(hashes, 0, count, hashes);
    }
    int[] starts = new int[PARTITIONS + 1];
    for (int row = 0; row < count; row++) {
      starts[(int) (hashes[row] >>> HASH_SHIFT) + 1]++;
    }
    for (int partition = 0; partition < PARTITIONS; partition++) {
      starts[partition + 1] += starts[partition];
    }
    int[] cursors = starts.clone();
    int[] order = work.ints(count);
    for (int row = 0; row < count; row++) {
      order[cursors[(int) (hashes[row] >>> HASH_SHIFT)]++] = row;
    }
    Vector[] constants = new Vector[states.columns().length];
    for (int i = 0; i < constants.length; i++) {
      if (isConstant(states.column(i))) {
        constants[i] = states.column(i).copy(0, Math.min(count, Chunk.MAX_ROWS), common);
      }
    }
    int step = Math.ceilDiv(count, leases.size());
    int[] rows = work.ints(step);
    List<StatePage> pages = new ArrayList<>();
    for (int first = 0; first < count; first += step) {
      int length = Math.min(step, count - first);
      System.arraycopy(order, first, rows, 0, length);
      Lease lease = leases.get(pages.size());
      Vector[] columns = constants.clone();
      for (int i = 0; i < columns.length; i++) {
        if (states.column(i) instanceof TextVector text) {
          columns[i] = text.gather(rows, length, work).flatten(0, length, lease);
        } else if (columns[i] == null) {
          columns[i] = states.column(i).gather(rows, length, lease);
        }
      }
      int[] ownStarts = new int[starts.length];
      for (int partition = 0; partition < starts.length; partition++) {
        ownStarts[partition] = Math.clamp(starts[partition] - first, 0, length);
      }
      int[] ownHashes = grouping.sifts() ? lowHalves(hashes, rows, length, lease) : null;
      pages.add(new StatePage(new Chunk(columns, length), ownStarts, ownHashes));
    }
    return pages;
  }

  /// The partition after the last that it has rows of.
  int endPartition() {
    int end = PARTITIONS;
    while (starts[end - 1] == rows.rowCount()) {
      end--;
    }
    return end;
  }

  /// Appends at most a chunk's worth of rows.
  void appendTo(RowBuffer buffer, int from, int count) {
    buffer.append(rows, column -> isConstant(column) ? 0 : from, count);
  }

  boolean isConstant(int column) {
    return isConstant(rows.column(column));
  }

  private static boolean isConstant(Vector column) {
    return column instanceof LongVector longs
        && longs.nulls() == null
        && longs.min() == longs.max();
  }

  private static int[] lowHalves(long[] hashes, int[] rows, int count, Lease lease) {
    int[] halves = lease.ints(count);
    for (int i = 0; i < count; i++) {
      halves[i] = (int) hashes[rows[i]];
    }
    return halves;
  }
}
