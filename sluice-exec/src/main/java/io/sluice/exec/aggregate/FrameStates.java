package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;

/// One task's way to the states of a call's folds over frames.
@FunctionalInterface
interface FrameStates extends AutoCloseable {
  /// A row for each frame, good until the task's scratch is popped.
  Chunk compute(Frames frames);

  @Override
  default void close() {}
}
