package io.sluice.files.parquet;

import static java.util.Objects.requireNonNull;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.format.InputFile;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/// Reads a column of lists as arrays. Its pages hold a slot for each element, and one for each list
/// that is empty or NULL.
final class ListReader implements VectorReader {
  private final FileColumn column;
  private final ArrayCodec codec;

  /// Slots are read ahead of the rows, so they cannot lie in the task's scratch.
  private final Scratch slotArrays;

  private final Lease lease;
  private final ColumnReader slots;
  private final VectorBuilder elements;
  private final TextVectorBuilder arrays;
  private long unreadSlots;
  private @Nullable Vector values;
  private int next;
  private int end;

  ListReader(InputFile file, FileColumn column, ColumnMetaData chunk, MemoryAccount memory) {
    this.column = column;
    codec = ArrayCodec.of(column.type());
    unreadSlots = chunk.num_values;
    slotArrays = new Scratch(memory);
    lease = memory.newLease();
    try {
      elements = VectorBuilder.of(column.type().elementType(), lease, Chunk.MAX_ROWS);
      arrays = new TextVectorBuilder(column.type(), lease, Chunk.MAX_ROWS);
      slots = new ColumnReader(file, column, chunk, memory, slotArrays);
    } catch (RuntimeException failure) {
      lease.close();
      throw failure;
    }
  }

  @Override
  public Vector read(int rowCount) {
    arrays.clear();
    for (int row = 0; row < rowCount; row++) {
      Damage.check(hasSlot() && slots.repetition(next) == 0, "a list does not start where it must");
      int definition = slots.definition(next);
      elements.clear();
      if (definition <= column.emptyLevel()) {
        next++;
      } else {
        readElements();
      }
      if (definition < column.emptyLevel()) {
        arrays.appendNull();
      } else {
        codec.write(elements.build(), 0, elements.size(), arrays.bytes());
        arrays.endValue();
      }
    }
    return arrays.build();
  }

  @Override
  public void close() {
    slots.close();
    lease.close();
    slotArrays.close();
  }

  private void readElements() {
    do {
      int first = next++;
      while (next < end && slots.repetition(next) != 0) {
        next++;
      }
      elements.append(requireNonNull(values), first, next - first);
    } while (hasSlot() && slots.repetition(next) != 0);
  }

  private boolean hasSlot() {
    if (next == end && unreadSlots > 0) {
      slotArrays.release(0);
      next = 0;
      end = (int) Math.min(unreadSlots, Chunk.MAX_ROWS);
      unreadSlots -= end;
      values = slots.read(end);
    }
    return next < end;
  }
}
