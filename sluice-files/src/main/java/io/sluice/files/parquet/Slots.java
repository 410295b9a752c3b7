package io.sluice.files.parquet;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.format.InputFile;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/// Steps through a leaf of a nested column. It has a slot for each value, and one wherever
/// something above it is NULL or empty.
final class Slots implements AutoCloseable {
  /// Slots are read ahead of the rows, so they cannot lie in the task's scratch.
  private final Scratch arrays;

  private final ColumnReader reader;
  private long unread;
  private @Nullable Vector values;
  private int next;
  private int end;

  Slots(InputFile file, Leaf leaf, ColumnMetaData chunk, MemoryAccount memory) {
    arrays = new Scratch(memory);
    reader = new ColumnReader(file, leaf, true, chunk, memory, arrays);
    unread = chunk.num_values;
  }

  void requireRowStart() {
    Damage.check(hasSlot() && reader.repetition(next) == 0, "a row does not start where it must");
  }

  int definition() {
    requireSlot();
    return reader.definition(next);
  }

  /// Whether the next slot is a further item of the list at that repetition level.
  boolean continues(int repetition) {
    return hasSlot() && reader.repetition(next) == repetition;
  }

  /// Moves on, and returns the slot's row in [#values].
  int take() {
    requireSlot();
    return next++;
  }

  /// Good until any other method is called.
  Vector values() {
    return requireNonNull(values);
  }

  /// Appends the items of a list that lies in no other.
  void takeItems(VectorBuilder out) {
    do {
      int first = take();
      while (next < end && reader.repetition(next) != 0) {
        next++;
      }
      out.append(values(), first, next - first);
    } while (continues(1));
  }

  @Override
  public void close() {
    reader.close();
    arrays.close();
  }

  private void requireSlot() {
    Damage.check(hasSlot(), "a column ends before its rows do");
  }

  private boolean hasSlot() {
    if (next == end && unread > 0) {
      arrays.release(0);
      next = 0;
      end = (int) Math.min(unread, Chunk.MAX_ROWS);
      unread -= end;
      values = reader.read(end);
    }
    return next < end;
  }
}
