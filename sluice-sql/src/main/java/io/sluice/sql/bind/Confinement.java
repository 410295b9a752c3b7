package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.function.Intrinsics;
import java.util.ArrayList;
import java.util.List;

/// Keeps the body of a `NOT SHIPPABLE` function on the coordinator. Data nodes only read its
/// tables.
///
/// The planner takes subqueries apart, so each computation in one is marked by itself. Comparisons
/// stay bare, and so can still be the keys of a join.
record Confinement(Ids ids, FunctionDefinition function) {
  Expr of(Expr expr) {
    if (expr instanceof Expr.ColumnRef || expr instanceof Expr.Literal) {
      return expr;
    }
    if (!(expr instanceof Expr.Condition)
        && !Exprs.anyMatch(expr, Expr.Subquery.class::isInstance)) {
      return Intrinsics.onCoordinator(expr, function);
    }
    Expr mapped = BoundPlans.mapQuery(Exprs.mapChildren(expr, this::of), this::of);
    return expr instanceof Expr.Call || expr instanceof Expr.Cast
        ? Intrinsics.onCoordinator(mapped, function)
        : mapped;
  }

  Plan of(Plan node) {
    if (!(node instanceof Plan.Scan(var relation, var alias, var output, var ordinals))) {
      return BoundPlans.mapExprs(Plans.mapInputs(node, this::of), this::of);
    }
    List<Column> stored = new ArrayList<>();
    List<Plan.Assignment> gathered = new ArrayList<>();
    for (Column column : output) {
      stored.add(ids.newColumn(column.name(), column.type()));
      gathered.add(
          new Plan.Assignment(column, Intrinsics.onCoordinator(stored.getLast().ref(), function)));
    }
    return new Plan.Project(new Plan.Scan(relation, alias, stored, ordinals), gathered);
  }
}
