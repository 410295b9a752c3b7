package io.sluice.files.parquet;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

/// Reads a column of lists of plain values as arrays.
final class ListReader implements VectorReader {
  private final int emptyLevel;
  private final ArrayCodec codec;
  private final Slots slots;
  private final VectorBuilder elements;
  private final TextVectorBuilder arrays;

  /// It closes neither the slots nor the lease.
  ListReader(SqlType type, Shape.Many list, Slots slots, Lease lease) {
    this.slots = slots;
    emptyLevel = list.level() - 1;
    codec = ArrayCodec.of(type);
    elements = VectorBuilder.of(type.elementType(), lease, Chunk.MAX_ROWS);
    arrays = new TextVectorBuilder(type, lease, Chunk.MAX_ROWS);
  }

  @Override
  public Vector read(int rowCount) {
    arrays.clear();
    for (int row = 0; row < rowCount; row++) {
      slots.requireRowStart();
      int definition = slots.definition();
      elements.clear();
      if (definition <= emptyLevel) {
        slots.take();
      } else {
        slots.takeItems(elements);
      }
      if (definition < emptyLevel) {
        arrays.appendNull();
      } else {
        codec.write(elements.build(), 0, elements.size(), arrays.bytes());
        arrays.endValue();
      }
    }
    return arrays.build();
  }
}
