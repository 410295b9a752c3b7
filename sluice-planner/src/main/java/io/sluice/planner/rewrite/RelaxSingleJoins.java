package io.sluice.planner.rewrite;

import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Uniqueness;

/// Makes a SINGLE join a LEFT join, which may be reordered and flipped, if no second match is
/// possible and no order has to be kept.
public final class RelaxSingleJoins {
  private RelaxSingleJoins() {}

  public static Plan apply(Plan plan) {
    return relax(plan, new RowOrders(plan, true));
  }

  private static Plan relax(Plan node, RowOrders orders) {
    Plan relaxed = Plans.mapInputs(node, input -> relax(input, orders));
    return relaxed instanceof Plan.Join join
            && join.kind() == JoinKind.SINGLE
            && !orders.mustKeep(node)
            && Uniqueness.matchesAtMostOnce(join)
        ? Nodes.join(JoinKind.LEFT, join.left(), join.right(), join.residual())
        : relaxed;
  }
}
