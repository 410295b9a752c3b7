package io.sluice.planner.subquery;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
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
import java.util.Collections;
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
  private final Simplifier simplifier;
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
      case Plan.Join join -> outerJoin(join);
      default -> throw new IllegalArgumentException("no expressions in " + node);
    };
  }

  /// Plain conjuncts go first, so that no subquery runs for a row that they drop.
  private Plan filter(Plan input, Expr predicate) {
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
      rows.add(
          project(
              Nodes.oneEmptyRow(),
              Nodes.map(
                  row, cell -> new Plan.Assignment(ids.newColumn("value", cell.type()), cell))));
    }
    return new Plan.UnionAll(rows, Nodes.map(rows, Plan::output), values.output());
  }

  private Plan outerJoin(Plan.Join join) {
    OuterRows left = new OuterRows(join.left(), ids);
    OuterRows right = new OuterRows(join.right(), ids);
    Expr condition = simplifier.predicate(replaceOnOneSide(join.residual(), left, right));
    return Nodes.rejoin(join, left.plan(), right.plan(), condition);
  }

  private Expr replaceOnOneSide(Expr expr, OuterRows left, OuterRows right) {
    if (!Subqueries.occurIn(expr)) {
      return expr;
    }
    Set<Column> columns = Subqueries.columns(expr);
    if (Collections.disjoint(columns, left.plan().output())) {
      return new SubqueryJoins(right, this).replace(expr, Guard.NONE);
    }
    if (Collections.disjoint(columns, right.plan().output())) {
      return new SubqueryJoins(left, this).replace(expr, Guard.NONE);
    }
    if (expr instanceof Expr.Subquery subquery) {
      throw SluiceException.unsupported("a subquery that refers to both sides of an outer join")
          .at(subquery.position().offset());
    }
    return Exprs.mapChildren(expr, child -> replaceOnOneSide(child, left, right));
  }
}
