package io.sluice.planner.subquery;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Removes a join whose right input reads the columns of its left.
final class Laterals {
  private final OuterRows outer;
  private final Ids ids;

  private Laterals(Plan left, Ids ids) {
    outer = new OuterRows(left, ids);
    this.ids = ids;
  }

  static boolean isLateral(Plan.Join join) {
    Set<Column> read = Subqueries.outerColumns(join.right());
    return !read.isEmpty() && !Collections.disjoint(read, join.left().output());
  }

  /// Joins each left row to all its rows of `right`, which has no subqueries left.
  static Plan join(JoinKind kind, Plan left, Plan right, Ids ids) {
    Laterals laterals = new Laterals(left, ids);
    if (isChain(right, kind == JoinKind.INNER)) {
      laterals.append(right);
    } else {
      laterals.joinLifted(kind, right);
    }
    return laterals.outer.plan();
  }

  /// Whether the plan only computes from one row, so that it can run on the left rows themselves.
  private static boolean isChain(Plan node, boolean mayChangeCount) {
    return switch (node) {
      case Plan.Values values -> values.rows().size() == 1;
      case Plan.Aggregate aggregate -> aggregate.keys().isEmpty();
      case Plan.Project project -> isChain(project.input(), mayChangeCount);
      case Plan.Filter _, Plan.Expand _ ->
          mayChangeCount && isChain(node.inputs().getFirst(), true);
      default -> false;
    };
  }

  private void append(Plan node) {
    switch (node) {
      case Plan.Values(var output, var rows) ->
          outer.extend(Nodes.rowAsProjection(output, rows.getFirst()).assignments());
      case Plan.Aggregate aggregate -> {
        List<Plan.Assignment> results = new ArrayList<>();
        Plan.Aggregate own = AggregateCalls.restoringEmptyValues(aggregate, results, ids);
        outer.joinSingle(new CorrelationLifter(own, outer, Guard.NONE, ids).group(own), Guard.NONE);
        outer.extend(results);
      }
      case Plan.Project project -> {
        append(project.input());
        outer.extend(Nodes.computed(project));
      }
      default -> {
        append(node.inputs().getFirst());
        outer.change(rows -> Plans.withInputs(node, List.of(rows)));
      }
    }
  }

  private void joinLifted(JoinKind kind, Plan right) {
    Lifted inner = new CorrelationLifter(right, outer, Guard.NONE, ids).lift(right);
    Column matched = ids.newColumn("matched", SqlType.BOOLEAN);
    Guard hasMatch = kind == JoinKind.INNER ? Guard.NONE : new Guard(matched.ref());
    Plan rows =
        hasMatch.isNone()
            ? inner.plan()
            : Nodes.extend(inner.plan(), List.of(new Plan.Assignment(matched, Expr.TRUE)));
    outer.change(left -> Nodes.join(kind, left, rows, Exprs.and(inner.predicates())));
    Set<Column> innerColumns = new HashSet<>(rows.output());
    List<Plan.Assignment> deferred = new ArrayList<>();
    for (Column column : right.output()) {
      if (inner.deferred().containsKey(column)) {
        Expr value = inner.resolve(column.ref());
        boolean isPadded =
            value instanceof Expr.ColumnRef(var source) && innerColumns.contains(source);
        deferred.add(new Plan.Assignment(column, isPadded ? value : hasMatch.orNull(value)));
      }
    }
    outer.extend(deferred);
  }
}
