package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import java.util.Arrays;

/// Up to [#MAX_ROWS] rows, as one vector for each column.
///
/// A chunk is borrowed: its arrays may be reused once the call that received it returns, or at the
/// next call to the reader that returned it. Whoever keeps rows copies them.
public record Chunk(Vector[] columns, int rowCount) {
  public static final int MAX_ROWS = 2048;

  public Vector column(int index) {
    return columns[index];
  }

  /// The given columns, in the given order.
  public Chunk select(int[] indexes) {
    Vector[] selected = new Vector[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      selected[i] = columns[indexes[i]];
    }
    return new Chunk(selected, rowCount);
  }

  /// With one more column at the end.
  public Chunk with(Vector column) {
    Vector[] all = Arrays.copyOf(columns, columns.length + 1);
    all[columns.length] = column;
    return new Chunk(all, rowCount);
  }

  public Chunk gather(int[] positions, int count, Allocator allocator) {
    Vector[] gathered = new Vector[columns.length];
    for (int i = 0; i < columns.length; i++) {
      gathered[i] = columns[i].gather(positions, count, allocator);
    }
    return new Chunk(gathered, count);
  }

  /// Copies only if the rows do not start at the first.
  public Chunk slice(int from, int count, Allocator allocator) {
    return from == 0 ? new Chunk(columns, count) : copy(from, count, allocator);
  }

  /// The same rows, with the given columns in a form whose values can be read.
  public Chunk decompress(int[] indexes, Allocator allocator) {
    Vector[] readable = columns.clone();
    for (int index : indexes) {
      readable[index] = readable[index].decompress(rowCount, allocator);
    }
    return new Chunk(readable, rowCount);
  }

  public Chunk copy(int from, int count, Allocator allocator) {
    Vector[] copied = new Vector[columns.length];
    for (int i = 0; i < columns.length; i++) {
      copied[i] = columns[i].copy(from, count, allocator);
    }
    return new Chunk(copied, count);
  }
}
