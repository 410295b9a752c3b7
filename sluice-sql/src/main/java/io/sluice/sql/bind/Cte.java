package io.sluice.sql.bind;

import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.List;

/// A query of a `WITH` clause, as later parts of the statement see it.
///
/// @param levels how deep its definition nests, which counts wherever the planner may inline it
/// @param isReadable false for an `INSERT` without `RETURNING`
record Cte(
    int id,
    String name,
    Plan.Materialization materialization,
    Plan definition,
    List<String> columnNames,
    int levels,
    boolean isReadable) {

  /// Defines the CTEs, the first outermost, for a body.
  static Plan define(List<Cte> ctes, Plan body) {
    Plan plan = body;
    for (Cte cte : ctes.reversed()) {
      plan =
          new Plan.With(
              cte.id, cte.name, cte.materialization, Site.COORDINATOR, cte.definition, plan);
    }
    return plan;
  }
}
