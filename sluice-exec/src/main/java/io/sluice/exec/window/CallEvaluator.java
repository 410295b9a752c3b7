package io.sluice.exec.window;

import io.sluice.data.vector.Vector;

/// One task's way to the values of one call.
@FunctionalInterface
interface CallEvaluator {
  /// The result is good until the scratch is popped. Slices come in ascending order, with gaps.
  Vector evaluate(Slice slice);
}
