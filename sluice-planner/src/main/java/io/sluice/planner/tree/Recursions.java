package io.sluice.planner.tree;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;

/// Finds the parts of a recursive step that change from round to round.
public final class Recursions {
  private Recursions() {}

  /// Whether the plan reads the previous round of a recursion that encloses it.
  public static boolean readsWork(Plan plan) {
    int unclosed = 0;
    for (Plan node : Plans.preorder(plan)) {
      unclosed += node instanceof Plan.WorkScan ? 1 : node instanceof Plan.Recursive ? -1 : 0;
    }
    return unclosed > 0;
  }
}
