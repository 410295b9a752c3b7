package io.sluice.planner.rewrite;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;

/// Drops a sort whose order nothing can see, such as one below an aggregate. A top-N stays, since
/// it also chooses rows.
public final class DropUnobservedSorts {
  private DropUnobservedSorts() {}

  public static Plan apply(Plan plan) {
    return drop(plan, new RowOrders(plan, true));
  }

  private static Plan drop(Plan node, RowOrders orders) {
    return node instanceof Plan.Sort sort
            && sort.limit() == Plan.UNLIMITED
            && !orders.isObserved(sort)
        ? drop(sort.input(), orders)
        : Plans.mapInputs(node, input -> drop(input, orders));
  }
}
