package io.sluice.sql.bind;

import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import java.util.function.UnaryOperator;

/// Rebuilds the expressions of a plan that the binder made.
final class BoundPlans {
  private BoundPlans() {}

  /// Maps the node's own expressions.
  static Plan mapExprs(Plan node, UnaryOperator<Expr> mapper) {
    return switch (node) {
      case Plan.Values(var output, var rows) ->
          new Plan.Values(
              output, rows.stream().map(row -> row.stream().map(mapper).toList()).toList());
      case Plan.Filter(var input, var predicate) -> new Plan.Filter(input, mapper.apply(predicate));
      case Plan.Project(var input, var assignments) ->
          new Plan.Project(
              input,
              assignments.stream()
                  .map(each -> new Plan.Assignment(each.column(), mapper.apply(each.value())))
                  .toList());
      case Plan.Join(var kind, var left, var right, var keys, var residual, var mark) ->
          new Plan.Join(kind, left, right, keys, mapper.apply(residual), mark);
      default -> node;
    };
  }

  /// Maps the plan of an expression that is itself a subquery.
  static Expr mapQuery(Expr expr, UnaryOperator<Plan> mapper) {
    return switch (expr) {
      case Expr.ScalarSubquery(var query, var position) ->
          new Expr.ScalarSubquery(mapper.apply(query), position);
      case Expr.Exists(var query, var position) -> new Expr.Exists(mapper.apply(query), position);
      case Expr.AnySubquery(var value, var operator, var query, var position) ->
          new Expr.AnySubquery(value, operator, mapper.apply(query), position);
      default -> expr;
    };
  }
}
