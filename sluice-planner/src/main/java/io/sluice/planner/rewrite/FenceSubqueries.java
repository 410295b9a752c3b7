package io.sluice.planner.rewrite;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.tree.Nodes;

/// Keeps the joins of a subquery that a hint names from being ordered together with those around
/// it. The fence is a projection that does nothing, and pruning takes it down again.
public final class FenceSubqueries {
  private FenceSubqueries() {}

  public static Plan apply(Plan plan, Hints hints) {
    hints.settle(plan);
    if (hints.isEmpty()) {
      return plan;
    }
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Join ? Plans.mapInputs(node, side -> fence(side, hints)) : node);
  }

  private static Plan fence(Plan side, Hints hints) {
    Plan top = side;
    while (top instanceof Plan.Filter filter) {
      top = filter.input();
    }
    return top instanceof Plan.Join && hints.isOneSubquery(side)
        ? new Plan.Project(side, Nodes.map(side.output(), Plan.Assignment::identity))
        : side;
  }
}
