package io.sluice.planner.tree;

import io.sluice.plan.Column;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.List;

/// A CTE that the planner introduces.
public record SharedPlan(int cteId, String name, Plan definition) {
  public static SharedPlan of(String name, Plan definition, Ids ids) {
    return new SharedPlan(ids.newCteId(), name, definition);
  }

  /// Shares a copy of the plan, so that [#insteadOf] can put out the plan's own columns.
  public static SharedPlan ofCopy(String name, Plan plan, Ids ids) {
    SharedPlan copy = of(name, Renaming.fresh(plan, ids).apply(plan), ids);
    ids.hints().aliases().standInFor(plan);
    return copy;
  }

  /// Reads all columns under the identities of a plan whose output lines up with them.
  public Plan.CteScan insteadOf(Plan plan) {
    return new Plan.CteScan(cteId, name, plan.output(), definition.output());
  }

  /// Reads all columns under new identities.
  public Plan.CteScan scan(Ids ids) {
    List<Column> sources = definition.output();
    return new Plan.CteScan(cteId, name, Nodes.copies(sources, ids), sources);
  }

  public Plan around(Plan body) {
    return new Plan.With(
        cteId, name, Plan.Materialization.DEFAULT, Site.COORDINATOR, definition, body);
  }

  /// Each of the CTEs may read those before it.
  public static Plan around(List<SharedPlan> ctes, Plan body) {
    Plan plan = body;
    for (SharedPlan cte : ctes.reversed()) {
      plan = cte.around(plan);
    }
    return plan;
  }
}
