package io.sluice.planner.subquery;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.scalar.Simplifier;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// Replaces every subquery by a column of a SINGLE or mark join below the node that used it.
///
/// Those joins keep the order of the outer rows. Later passes turn them into cheaper kinds.
public final class Decorrelator {
  final AggregateCalls calls;
  final Ids ids;
  final Simplifier simplifier;
  private final Set<Column> claimed = new HashSet<>();

  public Decorrelator(Simplifier simplifier, AggregateCalls calls, Ids ids) {
    this.simplifier = simplifier;
    this.calls = calls;
    this.ids = ids;
  }

  /// The result may put out more columns, in another order. It has no RIGHT joins.
  public Plan apply(Plan plan) {
    return Nodes.rewriteUp(plan, this::flatten);
  }

  /// The subquery itself at its first use, and a copy if the binder used it more than once.
  Expr.Subquery claim(Expr.Subquery subquery) {
    Plan query = subquery.query();
    boolean isFirstUse = true;
    for (Plan node : Plans.preorder(query)) {
      for (Column column : Nodes.defined(node)) {
        isFirstUse &= claimed.add(column);
      }
    }
    return isFirstUse
        ? subquery
        : Subqueries.withQuery(subquery, Renaming.fresh(query, ids).apply(query));
  }

  private Plan flatten(Plan node) {
    if (node instanceof Plan.Join join && join.kind() == JoinKind.RIGHT) {
      return flatten(Nodes.swap(join));
    }
    if (node instanceof Plan.Join join && Laterals.isLateral(join)) {
      return lateral(join);
    }
    if (Nodes.exprs(node).stream().noneMatch(Subqueries::occurIn)) {
      return node;
    }
    return switch (node) {
      case Plan.Filter(var input, var predicate) -> filter(input, predicate);
      case Plan.Project(var input, var assignments) -> project(input, assignments);
      case Plan.Values values -> values(values);
      case Plan.Join(var kind, var left, var right, _, var condition, _)
          when kind == JoinKind.INNER ->
          filter(Nodes.join(kind, left, right, Expr.TRUE), condition);
      case Plan.Join join -> new OuterJoinConditions(join, this).flatten();
      default -> throw new IllegalArgumentException("no expressions in " + node);
    };
  }

  /// Plain conjuncts go first, so that no subquery runs for a row that they drop.
  Plan filter(Plan input, Expr predicate) {
    Map<Boolean, List<Expr>> bySubquery =
        Exprs.conjuncts(predicate).stream().collect(Collectors.partitioningBy(Subqueries::occurIn));
    OuterRows outer =
        new OuterRows(Nodes.filter(input, requireNonNull(bySubquery.get(false))), ids);
    SubqueryJoins joins = new SubqueryJoins(outer, this);
    for (Expr term : requireNonNull(bySubquery.get(true))) {
      outer.filter(simplifier.predicate(joins.replace(term, Guard.NONE)));
    }
    return outer.plan();
  }

  private Plan project(Plan input, List<Plan.Assignment> assignments) {
    OuterRows outer = new OuterRows(input, ids);
    SubqueryJoins joins = new SubqueryJoins(outer, this);
    List<Plan.Assignment> replaced =
        Nodes.map(
            assignments,
            a ->
                new Plan.Assignment(
                    a.column(), simplifier.value(joins.replace(a.value(), Guard.NONE))));
    return new Plan.Project(outer.plan(), replaced);
  }

  private Plan values(Plan.Values values) {
    List<Plan> rows = new ArrayList<>();
    for (List<Expr> row : values.rows()) {
      rows.add(flatten(Nodes.rowAsProjection(Nodes.copies(values.output(), ids), row)));
    }
    return new Plan.UnionAll(rows, Nodes.map(rows, Plan::output), values.output());
  }

  private Plan lateral(Plan.Join join) {
    return join.kind() == JoinKind.INNER
        ? filter(Laterals.join(join.kind(), join.left(), join.right(), ids), join.residual())
        : Laterals.join(join.kind(), join.left(), filter(join.right(), join.residual()), ids);
  }
}
