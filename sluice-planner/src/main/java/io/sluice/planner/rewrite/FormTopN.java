package io.sluice.planner.rewrite;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.Nodes;

/// Tells a sort how many rows the limit above it wants, and moves the limit below the projections
/// between them.
///
///     Limit(10, Project(Sort(x)))  =>  Project(Sort(x, limit 10))
public final class FormTopN {
  private FormTopN() {}

  public static Plan apply(Plan plan) {
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Limit limit
                    && limit.count() > 0
                    && limit.count() < Plan.UNLIMITED - limit.offset()
                    && isSorted(limit.input())
                ? into(limit.input(), limit)
                : node);
  }

  private static boolean isSorted(Plan node) {
    return node instanceof Plan.Sort
        || node instanceof Plan.Project project && isSorted(project.input());
  }

  private static Plan into(Plan node, Plan.Limit limit) {
    if (!(node instanceof Plan.Sort(var input, var keys, var ownLimit))) {
      return Plans.mapInputs(node, below -> into(below, limit));
    }
    Plan top = new Plan.Sort(input, keys, Math.min(ownLimit, limit.count() + limit.offset()));
    return limit.offset() == 0 ? top : new Plan.Limit(top, limit.count(), limit.offset());
  }
}
