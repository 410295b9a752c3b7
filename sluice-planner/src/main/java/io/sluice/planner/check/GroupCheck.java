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
  /// Limits and top-Ns that keep enough rows on each node for a limit above their stream.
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
    require(site != Site.ALL_NODES || limit.offset() == 0, limit, "an offset must apply once");
    Rows rows = cut(limit, limit.count(), site);
    require(
        rows.layout() != Layout.PARTITIONED
            || rows.hasGlobalBatches()
            || !checker.orders.mustKeep(limit.input()),
        limit,
        "the data nodes share no order in which to count");
    return rows;
  }

  /// The input of an operator that puts out only `count` of each node's rows.
  Rows cut(Plan.Unary node, long count, Site site) {
    if (site != Site.ALL_NODES && node.input() instanceof Plan.Stream stream) {
      findRepeatedCut(node, stream);
    }
    Rows input = checker.finished(node.input(), site);
    if (count != Plan.UNLIMITED) {
      require(input.layout() != Layout.COPIED, node, "replicas could keep different rows");
      require(
          input.layout() != Layout.PARTITIONED || repeatedCuts.contains(node),
          node,
          "a limit on each node needs a final one where all rows meet");
    }
    return input;
  }

  /// The senders may cut their rows if they keep as many as the final cut could need, and choose
  /// them as it does.
  private void findRepeatedCut(Plan.Unary last, Plan.Stream stream) {
    Plan sent = belowProjections(stream.input());
    boolean isRepeated =
        switch (last) {
          case Plan.Limit(_, long count, long offset) when sent instanceof Plan.Limit pushed ->
              pushed.count() - offset >= count;
          case Plan.Limit(_, long count, long offset) when sent instanceof Plan.Sort pushed ->
              pushed.limit() - offset >= count
                  && stream.routing() instanceof Routing.Gather(var keys)
                  && !keys.isEmpty();
          case Plan.Sort(_, var keys, long count) when sent instanceof Plan.Sort pushed ->
              pushed.limit() >= count && pushed.keys().equals(keys);
          default -> false;
        };
    if (isRepeated) {
      repeatedCuts.add(sent);
    }
  }

  private static Plan belowProjections(Plan node) {
    return node instanceof Plan.Project project ? belowProjections(project.input()) : node;
  }

  Rows recursion(Plan node, Site site) {
    require(site != Site.ALL_NODES, node, "a recursion runs on one node");
    node.inputs().forEach(input -> checker.finished(input, site));
    return Rows.complete(site);
  }
}
