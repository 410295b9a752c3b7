package io.sluice.planner.join;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.planner.Planning;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Turns the equalities of each join's residual into keys, computing below the join whatever is not
/// a column yet. A join that a hint makes a nested loop gets none.
public final class ExtractJoinKeys {
  private ExtractJoinKeys() {}

  public static Plan apply(Plan plan, Planning planning) {
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Join join && !JoinMethods.loops(join, planning.hints())
                ? extract(join, planning.ids())
                : node);
  }

  private static Plan extract(Plan.Join join, Ids ids) {
    Set<Column> rightColumns = new HashSet<>(join.right().output());
    List<Plan.JoinKey> keys = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    List<Plan.Assignment> onLeft = new ArrayList<>();
    List<Plan.Assignment> onRight = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(join.residual())) {
      if (Equality.across(term, rightColumns::contains)
          instanceof Equality(var right, var left, var nullsEqual)) {
        keys.add(
            new Plan.JoinKey(
                Nodes.columnFor(heldLike(left, right.type()), onLeft, ids),
                Nodes.columnFor(heldLike(right, left.type()), onRight, ids),
                nullsEqual));
      } else {
        residual.add(term);
      }
    }
    // A null-aware join's own key stays the last.
    keys.addAll(join.keys());
    return new Plan.Join(
        join.kind(),
        Nodes.extend(join.left(), onLeft),
        Nodes.extend(join.right(), onRight),
        keys,
        Exprs.and(residual),
        join.mark());
  }

  /// Only numerics compare without being held alike. They meet in a type that holds both exactly.
  private static Expr heldLike(Expr value, SqlType other) {
    SqlType own = value.type();
    if (Equality.areHeldAlike(own, other)) {
      return value;
    }
    int scale = Math.max(own.scale(), other.scale());
    int precision =
        scale + Math.max(own.precision() - own.scale(), other.precision() - other.scale());
    SqlType common =
        own.isFixedNumeric() && other.isFixedNumeric() && precision <= Numerics.MAX_PRECISION
            ? SqlType.numeric(precision, scale)
            : SqlType.NUMERIC;
    return own.equals(common) ? value : new Expr.Cast(value, common, false, Position.NONE);
  }
}
