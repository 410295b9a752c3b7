package io.sluice.sql.bind;

import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.function.Function;

/// Replaces the columns that an expression reads, also inside its subqueries. In a bound plan only
/// filters, projections and join conditions read an outer query's columns.
final class ColumnReads {
  private ColumnReads() {}

  static Expr replace(Expr expr, Function<Expr.ColumnRef, Expr> replacement) {
    if (expr instanceof Expr.ColumnRef ref) {
      return replacement.apply(ref);
    }
    Expr mapped = Exprs.mapChildren(expr, child -> replace(child, replacement));
    return mapped instanceof Expr.Subquery subquery
        ? replaceInQuery(subquery, replacement)
        : mapped;
  }

  /// Leaves alone the value that `ANY` tests.
  static Expr replaceInQuery(Expr.Subquery subquery, Function<Expr.ColumnRef, Expr> replacement) {
    return BoundPlans.mapQuery(subquery, query -> replaceInPlan(query, replacement));
  }

  static Plan replaceInPlan(Plan plan, Function<Expr.ColumnRef, Expr> replacement) {
    return BoundPlans.mapExprs(
        Plans.mapInputs(plan, input -> replaceInPlan(input, replacement)),
        expr -> replace(expr, replacement));
  }
}
