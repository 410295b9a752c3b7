package io.sluice.planner.check;

import io.sluice.plan.Plan;
import io.sluice.plan.Site;

/// Verifies a join whose streams are settled while the query runs, for each way that they may go.
final class NegotiatedCheck {
  private NegotiatedCheck() {}

  static Rows check(PlacementChecker checker, Plan.Join join, Site site) {
    return new JoinCheck(
            join, checker.finished(join.left(), site), checker.finished(join.right(), site))
        .check();
  }
}
