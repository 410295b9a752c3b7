package io.sluice.planner.check;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Plan;

/// Turns a broken rule into an internal error.
final class Violations {
  private Violations() {}

  static void require(boolean holds, Plan node, String problem) {
    if (!holds) {
      throw new SluiceException(
          SqlState.INTERNAL_ERROR,
          "invalid distributed plan at " + node.getClass().getSimpleName() + ": " + problem);
    }
  }
}
