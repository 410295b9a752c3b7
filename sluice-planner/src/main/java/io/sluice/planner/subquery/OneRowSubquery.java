package io.sluice.planner.subquery;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.HashMap;
import java.util.Map;

/// A subquery over an aggregate without GROUP BY, or without FROM.
///
/// Only the aggregate is joined. Its HAVING and select list run on the outer rows, after the values
/// of an empty input are restored, so that `count(*)` is 0 and not NULL where nothing matches.
final class OneRowSubquery {
  private final OuterRows outer;
  private final SubqueryJoins joins;
  private final Decorrelator decorrelator;
  private final Expr.Subquery subquery;
  private final Guard guard;
  private final Map<Column, Expr> values = new HashMap<>();
  private Guard hasRow = Guard.NONE;

  OneRowSubquery(
      OuterRows outer,
      SubqueryJoins joins,
      Decorrelator decorrelator,
      Expr.Subquery subquery,
      Guard guard) {
    this.outer = outer;
    this.joins = joins;
    this.decorrelator = decorrelator;
    this.subquery = subquery;
    this.guard = guard;
  }

  static boolean fits(Plan query) {
    return switch (query) {
      case Plan.Values values -> values.rows().size() == 1;
      case Plan.Aggregate aggregate -> aggregate.keys().isEmpty();
      case Plan.Limit(var input, var count, var offset) -> count > 0 && offset == 0 && fits(input);
      case Plan.Project _, Plan.Filter _, Plan.Sort _ -> fits(query.inputs().getFirst());
      default -> false;
    };
  }

  Expr value() {
    absorb(subquery.query());
    return switch (subquery) {
      case Expr.Exists _ -> hasRow.orElse(Expr.TRUE, Expr.FALSE);
      case Expr.ScalarSubquery _ -> hasRow.orNull(result());
      case Expr.AnySubquery(var value, var operator, _, _) ->
          hasRow.orElse(
              new Expr.Compare(operator, joins.replace(value, guard), result()), Expr.FALSE);
    };
  }

  private void absorb(Plan node) {
    if (node instanceof Plan.Aggregate aggregate) {
      Plan.Aggregate flat = (Plan.Aggregate) decorrelator.apply(aggregate);
      outer.joinSingle(
          new CorrelationLifter(flat, outer, guard, decorrelator.ids).group(flat), guard);
      for (AggregateCall call : flat.calls()) {
        values.put(call.output(), AggregateCalls.orEmptyValue(call, call.output().ref()));
      }
      return;
    }
    node.inputs().forEach(this::absorb);
    switch (node) {
      case Plan.Values(var output, var rows) -> {
        for (int i = 0; i < output.size(); i++) {
          values.put(output.get(i), onOuterRows(rows.getFirst().get(i)));
        }
      }
      case Plan.Project project ->
          Nodes.definitions(project)
              .forEach((column, value) -> values.put(column, onOuterRows(value)));
      case Plan.Filter filter -> hasRow = hasRow.and(onOuterRows(filter.predicate()));
      default -> {}
    }
  }

  private Expr onOuterRows(Expr expr) {
    return joins.replace(
        Subqueries.substitute(expr, values),
        hasRow.isNone() ? guard : guard.and(hasRow.condition()));
  }

  private Expr result() {
    return Exprs.substitute(subquery.query().output().getFirst().ref(), values);
  }
}
