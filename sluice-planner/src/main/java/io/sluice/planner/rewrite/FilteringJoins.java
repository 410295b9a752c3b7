package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the mark joins whose mark a condition above them fixes.
///
///     Filter(mark, a MARK JOIN b)      =>  a SEMI JOIN b
///     Filter(NOT mark, a MARK JOIN b)  =>  a ANTI JOIN b
final class FilteringJoins {
  private FilteringJoins() {}

  /// A plan that has the join's columns and, under the conjuncts, its rows; or null.
  static @Nullable Plan replacement(Plan.Join join, List<Expr> conjuncts) {
    Column mark = join.mark();
    if (mark != null && conjuncts.contains(mark.ref())) {
      List<Expr> condition = new ArrayList<>(Nodes.map(join.keys(), Equality::of));
      condition.addAll(Exprs.conjuncts(join.residual()));
      return Nodes.extend(
          Nodes.join(JoinKind.SEMI, join.left(), join.right(), Exprs.and(condition)),
          List.of(new Plan.Assignment(mark, Expr.TRUE)));
    }
    if (mark != null && conjuncts.contains(new Expr.Not(mark.ref()))) {
      JoinKind kind = join.kind() == JoinKind.MARK ? JoinKind.ANTI : JoinKind.NULL_AWARE_ANTI;
      return Nodes.extend(
          new Plan.Join(kind, join.left(), join.right(), join.keys(), join.residual(), null),
          List.of(new Plan.Assignment(mark, Expr.FALSE)));
    }
    return null;
  }
}
