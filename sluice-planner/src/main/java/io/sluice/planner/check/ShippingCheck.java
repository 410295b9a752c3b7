package io.sluice.planner.check;

import static io.sluice.planner.check.Violations.require;

import io.sluice.plan.Exprs;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Verifies that a plan is of the kind that it claims, and leaves out no node that it needs.
record ShippingCheck(PlacedPlan placed, Tuning tuning) {
  /// Returns whether the statement is shipped whole, so that its operators need no placing.
  boolean check() {
    List<Plan> operators = Plans.preorder(placed.plan());
    boolean isFqs = placed.kind() == PlacedPlan.Kind.FQS;
    for (int i = 0; i < operators.size(); i++) {
      Plan node = operators.get(i);
      require(!needsAllNodes(node, i) || hasAllNodes(), node, "it needs all data nodes");
      List<Integer> holders = placed.scanNodes().get(i);
      if (holders != null) {
        require(distribution(node) instanceof Distribution.Hash, node, "only a hash prunes nodes");
        require(placed.nodes().containsAll(holders), node, "a node with its rows takes no part");
      }
      if (node instanceof Plan.Stream(_, var senders, var routing)) {
        require(
            !isFqs || i == 1 && routing.equals(new Routing.Gather(List.of())),
            node,
            "a shipped statement has only its final gather");
        require(
            placed.kind() != PlacedPlan.Kind.REMOTE_QUERY
                || senders == Site.COORDINATOR
                || routing instanceof Routing.Gather,
            node,
            "a Remote Query has no streams between data nodes");
      }
    }
    if (placed.isOnOneNode()) {
      operators.forEach(ShippingCheck::checkOnDataNode);
      Plan root = placed.plan();
      require(
          root instanceof Plan.Write
              || root.inputs().getFirst() instanceof Plan.Stream stream
                  && stream.senders() != Site.COORDINATOR,
          root,
          "the result must be gathered");
      return true;
    }
    return isFqs && writesReplicasAlike(operators);
  }

  private boolean hasAllNodes() {
    return placed.nodes().size() == tuning.nodeCount();
  }

  private boolean needsAllNodes(Plan node, int operator) {
    return switch (node) {
      case Plan.Scan(TableDefinition table, _, _, _) ->
          !(table.distribution() instanceof Distribution.Replication)
              && !placed.scanNodes().containsKey(operator);
      case Plan.Scan files -> files.relation().isOnDataNodes();
      case Plan.Insert insert -> insert.table().distribution() instanceof Distribution.Replication;
      case Plan.Stream stream -> !(stream.routing() instanceof Routing.Gather);
      case Plan.Share _ -> true;
      default -> false;
    };
  }

  private static void checkOnDataNode(Plan node) {
    ColumnCheck.check(node);
    require(
        !(node instanceof Plan.Scan) || distribution(node) != null,
        node,
        "files are on the coordinator");
    require(
        !(node instanceof Plan.With with && with.site() == Site.COORDINATOR),
        node,
        "a shipped statement keeps its CTEs with it");
    require(
        ColumnCheck.expressions(node).stream().allMatch(Intrinsics::isShippable),
        node,
        "a function that is not shippable must run on the coordinator");
  }

  /// One ordered source, and nothing above it that could differ from node to node.
  private boolean writesReplicasAlike(List<Plan> operators) {
    if (!(placed.plan() instanceof Plan.Insert insert)
        || !(insert.table().distribution() instanceof Distribution.Replication)
        || !tuning.preserveInsertionOrder()) {
      return false;
    }
    for (Plan node : operators.subList(1, operators.size())) {
      boolean isAlike =
          switch (node) {
            case Plan.Scan _ -> distribution(node) instanceof Distribution.Replication;
            case Plan.Values _, Plan.Series _, Plan.Filter _, Plan.Project _, Plan.Delete _ ->
                ColumnCheck.expressions(node).stream().noneMatch(Exprs::isVolatile);
            default -> false;
          };
      if (!isAlike) {
        return false;
      }
    }
    operators.forEach(ShippingCheck::checkOnDataNode);
    return true;
  }

  private static @Nullable Distribution distribution(Plan node) {
    return node instanceof Plan.Scan(TableDefinition table, _, _, _) ? table.distribution() : null;
  }
}
