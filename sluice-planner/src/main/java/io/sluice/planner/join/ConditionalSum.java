package io.sluice.planner.join;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A sum of one input's values, chosen by a condition on the other input, as in a pivot. The values
/// can be added up before the condition is known.
///
///     sum(CASE WHEN day = 'Sunday' THEN price END)  =>  sum(CASE WHEN day = 'Sunday' THEN total END)
///
/// @param otherwise NULL or zero
record ConditionalSum(AggregateCall call, Expr condition, Expr value, Expr.Literal otherwise) {
  static @Nullable ConditionalSum of(
      AggregateCall call, Map<Column, Expr> definitions, Set<Column> summedSide) {
    if (!call.function().name().equals("sum")
        || call.filter() != null
        || !(definitions.get(call.arguments().getFirst())
            instanceof Expr.Case(var branches, Expr.Literal otherwise))
        || branches.size() != 1) {
      return null;
    }
    Expr.When when = branches.getFirst();
    boolean addsNothing =
        otherwise.value() == null
            || Objects.equals(otherwise.value(), 0L)
            || otherwise.type().isFixedNumeric()
                && otherwise.value() instanceof BigDecimal number
                && number.signum() == 0;
    return addsNothing
            && Collections.disjoint(Exprs.columns(when.condition()), summedSide)
            && summedSide.containsAll(Exprs.columns(when.result()))
        ? new ConditionalSum(call, when.condition(), when.result(), otherwise)
        : null;
  }

  /// What a group of rows adds to the sum, given the total of their values.
  Expr contribution(Column total) {
    Object zero =
        total.type().kind().isInteger()
            ? (Object) 0L
            : BigDecimal.ZERO.setScale(total.type().scale());
    return new Expr.Case(
        List.of(new Expr.When(condition, total.ref())),
        new Expr.Literal(total.type(), otherwise.value() == null ? null : zero));
  }
}
