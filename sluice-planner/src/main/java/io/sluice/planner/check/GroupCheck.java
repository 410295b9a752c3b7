package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.planner.check.Rows.Layout;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/// Checks the operators that need certain rows on one node: aggregates, limits and recursions.
final class GroupCheck {
  /// Limits and top-Ns that keep enough rows on each node for a limit above their gather.
  private final Set<Plan> repeatedCuts = Collections.newSetFromMap(new IdentityHashMap<>());

  private final PlacementChecker checker;

  GroupCheck(PlacementChecker checker) {
    this.checker = checker;
  }

  Rows aggregate(Plan.Aggregate node, Site site) {
    Rows input = checker.visit(node.input(), site, false);
    require(
        input.arePartialStates() == (node.phase() == Plan.Phase.FINAL),
        node,
        "partial aggregates must go straight to a final one, which takes nothing else");
    require(
        node.calls().stream().noneMatch(AggregateCall::distinct)
            || node.phase() == Plan.Phase.SINGLE,
        node,
        "distinct values cannot be combined in phases");
    if (input.layout() == Layout.COPIED) {
      require(
          node.calls().stream()
              .flatMap(call -> call.arguments().stream())
              .noneMatch(argument -> argument.type().kind().isFloat()),
          node,
          "replicas would round floats differently");
    } else if (input.layout() == Layout.PARTITIONED && node.phase() != Plan.Phase.PARTIAL) {
      require(input.keepsTogether(node.keys()), node, "a group's rows may be on several nodes");
    }
    return Rows.unordered(input.layout(), input.key().carriedTo(node.keys(), node.keys()))
        .withPartialStates(node.phase() == Plan.Phase.PARTIAL);
  }

  Rows limit(Plan.Limit limit, Site site) {
    require(
        site == Site.COORDINATOR || !checker.orders.mustKeep(limit.input()),
        limit,
        "an ordered limit must run on the coordinator");
    require(site != Site.ALL_NODES || limit.offset() == 0, limit, "an offset must apply once");
    if (limit.input() instanceof Plan.Stream(var sent, _, Routing.Gather _)) {
      while (sent instanceof Plan.Project project) {
        sent = project.input();
      }
      long kept =
          switch (sent) {
            case Plan.Limit pushed -> pushed.count();
            case Plan.Sort pushed -> pushed.limit();
            default -> Plan.UNLIMITED;
          };
      if (kept - limit.offset() >= limit.count()) {
        repeatedCuts.add(sent);
      }
    }
    return cut(limit, limit.count(), site);
  }

  /// The input of an operator that puts out only `count` of each node's rows.
  Rows cut(Plan.Unary node, long count, Site site) {
    Rows input = checker.finished(node.input(), site);
    if (count != Plan.UNLIMITED) {
      require(input.layout() != Layout.COPIED, node, "replicas could keep different rows");
      require(
          input.layout() != Layout.PARTITIONED || repeatedCuts.contains(node),
          node,
          "a limit on each node needs a final one above its gather");
    }
    return input;
  }

  Rows recursion(Plan node, Site site) {
    require(site == Site.COORDINATOR, node, "a recursion runs on the coordinator");
    node.inputs().forEach(input -> checker.finished(input, site));
    return Rows.complete(site);
  }
}
