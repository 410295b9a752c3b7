package io.sluice.planner.cte;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.Recursions;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Moves CTEs to just below the root, so that none stands between joins that could be reordered.
///
/// One stays if it writes or may differ between the rounds of a recursion, and so do its readers.
/// The plan has no correlation left.
public final class HoistCtes {
  private final List<Plan.With> hoisted = new ArrayList<>();
  private final Set<Integer> staying = new HashSet<>();

  private HoistCtes() {}

  public static Plan apply(Plan root) {
    return root instanceof Plan.Unary ? Plans.mapInputs(root, HoistCtes::toTopOf) : toTopOf(root);
  }

  private static Plan toTopOf(Plan plan) {
    HoistCtes hoister = new HoistCtes();
    Plan body = hoister.without(plan, false);
    for (Plan.With with : hoister.hoisted.reversed()) {
      body = Plans.withInputs(with, List.of(with.definition(), body));
    }
    return body;
  }

  private Plan without(Plan node, boolean isRepeated) {
    if (!(node instanceof Plan.With with)) {
      return Plans.mapInputs(
          node, input -> without(input, isRepeated || node instanceof Plan.Recursive));
    }
    Plan definition = without(with.definition(), isRepeated);
    if (mustStay(definition, isRepeated)) {
      staying.add(with.cteId());
      return Plans.withInputs(with, List.of(definition, without(with.body(), isRepeated)));
    }
    hoisted.add((Plan.With) Plans.withInputs(with, List.of(definition, with.body())));
    return without(with.body(), isRepeated);
  }

  private boolean mustStay(Plan definition, boolean isRepeated) {
    return Plans.writes(definition)
        || isRepeated && (Recursions.readsWork(definition) || Subqueries.isVolatile(definition))
        || Plans.preorder(definition).stream()
            .anyMatch(node -> node instanceof Plan.CteScan scan && staying.contains(scan.cteId()));
  }
}
