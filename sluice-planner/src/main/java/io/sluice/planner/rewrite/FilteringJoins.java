package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.scalar.Strictness;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the joins that, with a condition above them, only ask whether a match exists.
///
///     Filter(mark, a MARK JOIN b)                      =>  a SEMI JOIN b
///     Filter(NOT mark, a MARK JOIN b)                  =>  a ANTI JOIN b
///     Filter(b.k IS NULL, a LEFT JOIN b ON a.k = b.k)  =>  a ANTI JOIN b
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
    if (join.kind() == JoinKind.LEFT && wantsOnlyUnmatched(join, conjuncts)) {
      return Nodes.extend(
          Nodes.join(JoinKind.ANTI, join.left(), join.right(), join.residual()),
          Nodes.map(
              join.right().output(),
              column -> new Plan.Assignment(column, new Expr.Literal(column.type(), null))));
    }
    return null;
  }

  private static boolean wantsOnlyUnmatched(Plan.Join join, List<Expr> conjuncts) {
    return conjuncts.stream()
        .anyMatch(
            term ->
                term instanceof Expr.IsNull(Expr.ColumnRef(var column))
                    && join.right().output().contains(column)
                    && Strictness.rejected(join.residual()).contains(column));
  }
}
