package io.sluice.planner.subquery;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.SharedPlan;
import io.sluice.planner.tree.Subqueries;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/// Removes the subqueries from the condition of a LEFT or FULL join.
final class OuterJoinConditions {
  private final Plan.Join join;
  private final Decorrelator decorrelator;
  private final Ids ids;

  OuterJoinConditions(Plan.Join join, Decorrelator decorrelator) {
    this.join = join;
    this.decorrelator = decorrelator;
    ids = decorrelator.ids;
  }

  Plan flatten() {
    if (!needsPairs(join.residual())) {
      OuterRows left = new OuterRows(join.left(), ids);
      OuterRows right = new OuterRows(join.right(), ids);
      Expr condition =
          decorrelator.simplifier.predicate(replaceOnOneSide(join.residual(), left, right));
      return Nodes.rejoin(join, left.plan(), right.plan(), condition);
    }
    return throughPairs();
  }

  /// Whether a subquery, or the choice to run it, depends on both sides.
  private boolean needsPairs(Expr expr) {
    if (!Subqueries.occurIn(expr) || !reads(expr, join.left()) || !reads(expr, join.right())) {
      return false;
    }
    return expr instanceof Expr.Subquery
        || expr instanceof Expr.Case
        || expr instanceof Expr.Coalesce
        || Exprs.children(expr).stream().anyMatch(this::needsPairs);
  }

  private Expr replaceOnOneSide(Expr expr, OuterRows left, OuterRows right) {
    if (!Subqueries.occurIn(expr)) {
      return expr;
    }
    boolean readsLeft = reads(expr, join.left());
    return readsLeft && reads(expr, join.right())
        ? Exprs.mapChildren(expr, child -> replaceOnOneSide(child, left, right))
        : new SubqueryJoins(readsLeft ? left : right, decorrelator).replace(expr, Guard.NONE);
  }

  /// An inner join finds the numbers of the rows that match, and the outer join follows them.
  private Plan throughPairs() {
    Plan left = new Plan.RowNumber(join.left(), ids.newColumn("row", SqlType.BIGINT));
    Plan right = new Plan.RowNumber(join.right(), ids.newColumn("row", SqlType.BIGINT));
    SharedPlan leftRows = SharedPlan.ofCopy("left_rows", left, ids);
    SharedPlan rightRows = SharedPlan.ofCopy("right_rows", right, ids);
    Plan leftCopy = leftRows.scan(ids);
    Plan rightCopy = rightRows.scan(ids);
    Plan all = Nodes.join(JoinKind.INNER, leftCopy, rightCopy, Expr.TRUE);
    Map<Column, Expr> inCopies =
        Nodes.zip(
            Nodes.concat(left.output(), right.output()),
            Nodes.<Column, Expr>map(all.output(), Column::ref));
    Plan pairs = decorrelator.filter(all, Subqueries.substitute(join.residual(), inCopies));
    Plan paired =
        Nodes.join(JoinKind.LEFT, leftRows.insteadOf(left), pairs, sameRow(left, leftCopy));
    return SharedPlan.around(
        List.of(leftRows, rightRows),
        Nodes.join(join.kind(), paired, rightRows.insteadOf(right), sameRow(rightCopy, right)));
  }

  private static Expr sameRow(Plan a, Plan b) {
    return new Expr.Compare(
        Comparison.EQUAL, a.output().getLast().ref(), b.output().getLast().ref());
  }

  private static boolean reads(Expr expr, Plan side) {
    return !Collections.disjoint(Subqueries.columns(expr), side.output());
  }
}
