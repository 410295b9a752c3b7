package io.sluice.planner.rewrite;

import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Computes an aggregate that stands in the plan several times, as a view's often does, only once,
/// in a CTE. One that is volatile, or that reads a CTE, is left alone.
public final class ShareRepeatedAggregates {
  private static final String NAME = "shared_aggregate";

  private ShareRepeatedAggregates() {}

  public static Plan apply(Plan root, Ids ids) {
    Plan plan = root;
    for (List<Plan> repeats = findRepeats(plan); !repeats.isEmpty(); repeats = findRepeats(plan)) {
      plan = share(plan, repeats, ids);
    }
    return plan;
  }

  /// The outermost aggregates that are alike, or none.
  private static List<Plan> findRepeats(Plan root) {
    List<Plan> aggregates =
        Plans.preorder(root).stream().filter(Plan.Aggregate.class::isInstance).toList();
    if (aggregates.size() < 2) {
      return List.of();
    }
    Map<Plan, List<Plan>> byShape = new LinkedHashMap<>();
    for (Plan aggregate : aggregates) {
      byShape.computeIfAbsent(shape(aggregate), _ -> new ArrayList<>()).add(aggregate);
    }
    return byShape.values().stream()
        .filter(alike -> alike.size() > 1 && isShareable(alike.getFirst()))
        .findFirst()
        .orElse(List.of());
  }

  /// The plan without its aliases, and with its columns numbered from zero.
  private static Plan shape(Plan plan) {
    return Nodes.rewriteUp(
        Renaming.fresh(plan, new Ids()).apply(plan),
        node ->
            node instanceof Plan.Scan(var relation, _, var output, var ordinals)
                ? new Plan.Scan(relation, "", output, ordinals)
                : node);
  }

  private static boolean isShareable(Plan plan) {
    return !Subqueries.isVolatile(plan)
        && !Recursions.readsWork(plan)
        && !Plans.writes(plan)
        && Plans.preorder(plan).stream().noneMatch(Plan.CteScan.class::isInstance);
  }

  private static Plan share(Plan root, List<Plan> repeats, Ids ids) {
    int cteId = ids.newCteId();
    Plan definition = Renaming.fresh(repeats.getFirst(), ids).apply(repeats.getFirst());
    UnaryOperator<Plan> readInstead =
        node ->
            repeats.stream().anyMatch(repeat -> repeat == node)
                ? new Plan.CteScan(cteId, NAME, node.output(), definition.output())
                : node;
    return Plans.mapInputs(
        root,
        body ->
            new Plan.With(
                cteId,
                NAME,
                Plan.Materialization.ALWAYS,
                Site.COORDINATOR,
                definition,
                Nodes.rewriteUp(body, readInstead)));
  }
}
