package io.sluice.planner.subquery;

import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.function.Placeholders;
import java.util.List;

/// Says for which outer rows an expression runs: those that reach it in CASE, COALESCE, AND or OR.
record Guard(Expr condition) {
  static final Guard NONE = new Guard(Expr.TRUE);

  boolean isNone() {
    return condition.equals(Expr.TRUE);
  }

  Guard and(Expr further) {
    return new Guard(orElse(further, Expr.FALSE));
  }

  Guard andNot(Expr further) {
    return and(new Expr.Compare(Comparison.DISTINCT, further, Expr.TRUE));
  }

  /// The value for the guarded rows. For the others it is NULL, and is not computed.
  Expr orNull(Expr value) {
    return orElse(value, new Expr.Literal(value.type(), null));
  }

  Expr orElse(Expr value, Expr otherwise) {
    return isNone() ? value : new Expr.Case(List.of(new Expr.When(condition, value)), otherwise);
  }

  /// Keeps a computation from failing on other rows, without caring for their result.
  Expr protect(Expr value) {
    return value instanceof Expr.ColumnRef || Placeholders.isOrWillBeLiteral(value)
        ? value
        : orNull(value);
  }
}
