package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.planner.check.Rows.Layout;

/// Checks sorts and windows.
record SortCheck(PlacementChecker checker, GroupCheck groups) {
  /// Comes before the filter's input is checked.
  void noteFilter(Plan.Filter filter) {}

  Rows sort(Plan.Sort sort, Site site) {
    return groups.cut(sort, sort.limit(), site).withOrder(false, sort.keys());
  }

  Rows window(Plan.Window node, Site site) {
    Rows input = checker.finished(node.input(), site);
    require(input.layout() != Layout.COPIED, node, "replicas could order peers differently");
    require(
        input.layout() == Layout.TOGETHER || input.keepsTogether(node.partition()),
        node,
        "a partition's rows may be on several nodes");
    return Rows.unordered(input.layout(), input.key());
  }
}
