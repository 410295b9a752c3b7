package io.sluice.planner.subquery;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.Map;

/// A subquery taken apart. For one outer row, it is the rows of `plan` that pass `predicates`.
///
/// @param plan knows nothing of the outer row
/// @param deferred the subquery's columns that are still to be computed, from those of the plan and
///   the outer row. Computing them late also spares the rows that no outer row asks for.
record Lifted(Plan plan, List<Expr> predicates, Map<Column, Expr> deferred) {
  Expr resolve(Expr expr) {
    return Exprs.substitute(expr, deferred);
  }

  Lifted withPlan(Plan replacement) {
    return new Lifted(replacement, predicates, deferred);
  }
}
