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
    Plan query = replaceInPlan(subquery.query(), replacement);
    return switch (subquery) {
      case Expr.ScalarSubquery _ -> new Expr.ScalarSubquery(query, subquery.position());
      case Expr.Exists _ -> new Expr.Exists(query, subquery.position());
      case Expr.AnySubquery any ->
          new Expr.AnySubquery(any.value(), any.operator(), query, any.position());
    };
  }

  private static Plan replaceInPlan(Plan plan, Function<Expr.ColumnRef, Expr> replacement) {
    Plan mapped = Plans.mapInputs(plan, input -> replaceInPlan(input, replacement));
    return switch (mapped) {
      case Plan.Filter(var input, var predicate) ->
          new Plan.Filter(input, replace(predicate, replacement));
      case Plan.Project(var input, var assignments) ->
          new Plan.Project(
              input,
              assignments.stream()
                  .map(
                      each ->
                          new Plan.Assignment(each.column(), replace(each.value(), replacement)))
                  .toList());
      case Plan.Join(var kind, var left, var right, var keys, var residual, var mark) ->
          new Plan.Join(kind, left, right, keys, replace(residual, replacement), mark);
      default -> mapped;
    };
  }
}
