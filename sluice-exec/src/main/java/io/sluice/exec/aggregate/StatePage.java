package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RowBuffer;
import java.util.List;

/// Rows of keys and states, ordered by the radix partition of their key's hash. A column that has
/// one value throughout is held for one chunk only.
///
/// @param starts each partition's first row, and last the number of rows
record StatePage(Chunk rows, int[] starts) {
  static final int PARTITIONS = 256;

  static final int MAX_ROWS = 1 << 15;

  private static final int HASH_SHIFT = Long.numberOfLeadingZeros(PARTITIONS - 1);

  /// Copies rows into the lease, and uses `work` on the way. Each level partitions anew.
  static StatePage of(
      Chunk states, List<SqlType> keyTypes, int level, Lease lease, Allocator work) {
    int count = states.rowCount();
    long[] hashes = KeyHashes.of(keyTypes, states, work);
    for (int round = 0; round < level; round++) {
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
    Vector[] columns = new Vector[states.columns().length];
    for (int i = 0; i < columns.length; i++) {
      Vector column = states.column(i);
      if (isConstant(column)) {
        columns[i] = column.copy(0, Math.min(count, Chunk.MAX_ROWS), lease);
      } else if (column instanceof TextVector text) {
        columns[i] = text.gather(order, count, work).flatten(0, count, lease);
      } else {
        columns[i] = column.gather(order, count, lease);
      }
    }
    return new StatePage(new Chunk(columns, count), starts);
  }

  /// Appends at most a chunk's worth of rows.
  void appendTo(RowBuffer buffer, int from, int count) {
    buffer.append(rows, column -> isConstant(rows.column(column)) ? 0 : from, count);
  }

  private static boolean isConstant(Vector column) {
    return column instanceof LongVector longs
        && longs.nulls() == null
        && longs.min() == longs.max();
  }
}
