package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Stands a number in for each value of one text key. All tasks share it.
sealed interface StandIn permits TextNumbers, SpelledNumbers {
  SqlType type();

  /// @param ownLease the task's
  Encoder newEncoder(Lease ownLease);

  Vector decode(Vector numbers, int count, Scratch scratch);

  /// What it would hold if its values doubled.
  default long peakBytes() {
    return 0;
  }

  default boolean stopsOnceDecoded() {
    return false;
  }

  default void close() {}

  /// One task's way to the numbers.
  @FunctionalInterface
  interface Encoder {
    /// Null if a value has no number, and gets none.
    @Nullable Vector encode(TextVector text, int count, Scratch scratch);
  }
}
