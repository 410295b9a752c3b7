package io.sluice.planner.subquery;

import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.planner.scalar.BooleanLogic;
import io.sluice.planner.tree.AggregateCalls;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// All that `ANY` with an inequality needs to know of a subquery's values, as one row.
///
///     x < ANY (values)  =>  x < max(values), but NULL rather than false if a value is NULL
record Extremes(Plan.Aggregate aggregate) {
  /// Null if the type has no `min` and `max`.
  static @Nullable Extremes of(Plan query, Column column, Position position, AggregateCalls calls) {
    List<AggregateCall> found = new ArrayList<>();
    calls.call("min", List.of(column), position).ifPresent(found::add);
    calls.call("max", List.of(column), position).ifPresent(found::add);
    calls.call("count", List.of(column), position).ifPresent(found::add);
    calls.call("count", List.of(), position).ifPresent(found::add);
    return found.size() < 4
        ? null
        : new Extremes(new Plan.Aggregate(query, List.of(), found, Plan.Phase.SINGLE));
  }

  Expr any(Expr value, Comparison operator) {
    Expr againstMin = new Expr.Compare(operator, value, result(0));
    Expr againstMax = new Expr.Compare(operator, value, result(1));
    Expr holds =
        switch (operator) {
          case LESS, LESS_OR_EQUAL -> againstMax;
          case GREATER, GREATER_OR_EQUAL -> againstMin;
          case NOT_EQUAL -> new Expr.Or(List.of(againstMin, againstMax));
          case EQUAL, DISTINCT, NOT_DISTINCT ->
              throw new IllegalArgumentException(operator.symbol());
        };
    Expr hasNulls = new Expr.Compare(Comparison.LESS, result(2), result(3));
    Expr hasRows =
        new Expr.Compare(Comparison.GREATER, result(3), new Expr.Literal(SqlType.BIGINT, 0L));
    Expr unknown = new Expr.And(List.of(hasNulls, BooleanLogic.NULL));
    return new Expr.And(List.of(hasRows, new Expr.Or(List.of(holds, unknown))));
  }

  private Expr result(int call) {
    return aggregate.calls().get(call).output().ref();
  }
}
