package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/// Walks and rebuilds the plans that the binder makes.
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

  /// Those of subqueries too.
  ///
  /// @param withDefinitions whether those of the CTEs that it defines count
  static List<Plan> leaves(Plan plan, boolean withDefinitions) {
    List<Plan> leaves = new ArrayList<>();
    Deque<Plan> pending = new ArrayDeque<>(List.of(plan));
    while (!pending.isEmpty()) {
      Plan node = pending.remove();
      if (node instanceof Plan.Leaf) {
        leaves.add(node);
      }
      pending.addAll(
          node instanceof Plan.With with && !withDefinitions
              ? List.of(with.body())
              : node.inputs());
      var _ = mapExprs(node, expr -> addQueries(expr, pending));
    }
    return leaves;
  }

  private static Expr addQueries(Expr expr, Collection<Plan> queries) {
    if (expr instanceof Expr.Subquery subquery) {
      queries.add(subquery.query());
    }
    Exprs.children(expr).forEach(child -> addQueries(child, queries));
    return expr;
  }

  static Plan.Scan alsoReading(Plan.Scan scan, Column column, int ordinal) {
    List<Column> output = new ArrayList<>(scan.output());
    List<Integer> ordinals = new ArrayList<>(scan.ordinals());
    output.add(column);
    ordinals.add(ordinal);
    return new Plan.Scan(scan.relation(), scan.alias(), List.copyOf(output), List.copyOf(ordinals));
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
