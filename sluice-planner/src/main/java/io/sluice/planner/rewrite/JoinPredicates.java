package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.function.Placeholders;
import io.sluice.planner.scalar.Disjunctions;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Decides where the conjuncts in and above one join go, and adds those that they imply for one
/// input alone.
final class JoinPredicates {
  final List<Expr> left = new ArrayList<>();
  final List<Expr> right = new ArrayList<>();
  final List<Expr> residual = new ArrayList<>();
  final List<Expr> above = new ArrayList<>();

  private final Set<Column> leftColumns;
  private final Set<Column> rightColumns;

  JoinPredicates(Plan.Join join, List<Expr> fromAbove) {
    leftColumns = new HashSet<>(join.left().output());
    rightColumns = new HashSet<>(join.right().output());
    JoinKind kind = join.kind();
    if (kind == JoinKind.FULL) {
      residual.add(join.residual());
      above.addAll(fromAbove);
      return;
    }
    for (Expr term : Exprs.conjuncts(join.residual())) {
      if (Exprs.isVolatile(term)) {
        (kind == JoinKind.INNER ? above : residual).add(term);
      } else {
        placeCondition(term, kind);
      }
    }
    for (Expr term : fromAbove) {
      if (kind == JoinKind.INNER) {
        placeCondition(term, kind);
      } else {
        (leftColumns.containsAll(Exprs.columns(term)) ? left : above).add(term);
      }
    }
    inferAcrossEqualities(join);
  }

  private void placeCondition(Expr term, JoinKind kind) {
    Set<Column> columns = Exprs.columns(term);
    boolean fitsLeft = kind.dropsUnmatchedLeft() && leftColumns.containsAll(columns);
    boolean fitsRight = rightColumns.containsAll(columns);
    if (fitsLeft) {
      left.add(term);
    }
    if (fitsRight) {
      right.add(term);
    }
    if (fitsLeft || fitsRight) {
      return;
    }
    residual.add(term);
    if (term instanceof Expr.Or disjunction) {
      right.addAll(Exprs.conjuncts(Disjunctions.impliedFor(disjunction, rightColumns)));
      if (kind.dropsUnmatchedLeft()) {
        left.addAll(Exprs.conjuncts(Disjunctions.impliedFor(disjunction, leftColumns)));
      }
    }
  }

  /// From `a.x = b.x` and `a.x < 5` follows `b.x < 5`.
  private void inferAcrossEqualities(Plan.Join join) {
    for (Expr term : residual) {
      if (term instanceof Expr.Compare(var operator, Expr.ColumnRef(var a), Expr.ColumnRef(var b))
          && operator == Comparison.EQUAL
          && leftColumns.contains(a) != leftColumns.contains(b)) {
        Column onLeft = leftColumns.contains(a) ? a : b;
        Column onRight = leftColumns.contains(a) ? b : a;
        List<Expr> forRight = bounds(Nodes.filter(join.left(), left), onLeft, onRight);
        if (join.kind().dropsUnmatchedLeft()) {
          left.addAll(bounds(Nodes.filter(join.right(), right), onRight, onLeft));
        }
        right.addAll(forRight);
      }
    }
  }

  /// The comparisons with literals that the column passes wherever the plan puts out a value of it,
  /// restated for another column.
  private static List<Expr> bounds(Plan plan, Column column, Column restatedFor) {
    List<Expr> bounds = new ArrayList<>();
    Plan node = plan;
    while (node != null) {
      if (node instanceof Plan.Filter
          || node instanceof Plan.Join join && join.kind().dropsUnmatchedLeft()) {
        for (Expr term : Exprs.conjuncts(Nodes.exprs(node).getFirst())) {
          if (isBoundOn(term, column)) {
            bounds.add(Exprs.substitute(term, Map.of(column, restatedFor.ref())));
          }
        }
      }
      node =
          node.inputs().stream()
              .filter(input -> input.output().contains(column))
              .findAny()
              .orElse(null);
    }
    return bounds;
  }

  private static boolean isBoundOn(Expr term, Column column) {
    return switch (term) {
      case Expr.Compare(_, Expr.ColumnRef(var compared), var bound) ->
          compared.equals(column) && Placeholders.isOrWillBeLiteral(bound);
      case Expr.InList(Expr.ColumnRef(var compared), var candidates) ->
          compared.equals(column) && candidates.stream().allMatch(Placeholders::isOrWillBeLiteral);
      default -> false;
    };
  }
}
