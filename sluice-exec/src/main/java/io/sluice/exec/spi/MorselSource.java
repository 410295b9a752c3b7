package io.sluice.exec.spi;

import io.sluice.data.vector.Chunk;
import org.jspecify.annotations.Nullable;

/// Rows cut into numbered morsels, which tasks read at once. Rows in the order of their morsels are
/// the source's order. A morsel should have some 32,000 to 128,000 rows, and may have none.
public interface MorselSource {
  /// Called once, after the pipelines that this source depends on have ended and before any reader
  /// is made. Returns the number of morsels.
  int open(TaskContext task);

  /// For an open source whose morsels are divided among nodes: a number for each, such that those
  /// with equal numbers go to one node. Null gives each morsel its own.
  default int @Nullable [] turns() {
    return null;
  }

  /// A reader for one task. Morsels are handed out in ascending order.
  Reader newReader(TaskContext task);

  /// Called once, after every reader is closed, even if the source was never opened.
  default void close() {}

  interface Reader {
    void start(int morsel);

    /// The morsel's next chunk, which is not empty, or null at its end. The chunk may lie in the
    /// task's scratch, which the caller pops before the next call.
    @Nullable Chunk next();

    default void close() {}
  }
}
