package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// A growing copy of rows, for one thread.
public final class RowBuffer {
  private final VectorBuilder[] columns;
  private int rowCount;

  public RowBuffer(List<SqlType> types, Allocator allocator, int capacity) {
    columns =
        types.stream()
            .map(type -> VectorBuilder.of(type, allocator, capacity))
            .toArray(VectorBuilder[]::new);
  }

  public int rowCount() {
    return rowCount;
  }

  public long textBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column instanceof TextVectorBuilder text ? text.bytes().length() : 0;
    }
    return bytes;
  }

  public void append(Chunk chunk) {
    append(chunk, _ -> 0, chunk.rowCount());
  }

  /// Appends `count` values of each column, from the row that `from` gives for the column.
  public void append(Chunk chunk, IntUnaryOperator from, int count) {
    for (int column = 0; column < columns.length; column++) {
      columns[column].append(chunk.column(column), from.applyAsInt(column), count);
    }
    rowCount += count;
  }

  /// All rows, however many. Good until the next change.
  public Chunk view() {
    Vector[] vectors = new Vector[columns.length];
    Arrays.setAll(vectors, column -> columns[column].build());
    return new Chunk(vectors, rowCount);
  }

  public void clear() {
    for (VectorBuilder column : columns) {
      column.clear();
    }
    rowCount = 0;
  }
}
