package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Computes the columns that aggregates or windows read: their filters first, and then arguments,
/// which must not fail on a row that their filter drops.
final class CallInputs {
  private final IdentityHashMap<Expr, Column> filters = new IdentityHashMap<>();
  private final Projection values;

  /// @param keepsInput whether the input's columns pass on as well
  CallInputs(Context context, Plan input, List<Expr> conditions, boolean keepsInput) {
    Projection first = Projection.extending(context, input);
    conditions.forEach(condition -> filters.put(condition, first.share(condition, "filter")));
    values =
        keepsInput
            ? Projection.extending(context, first.build())
            : new Projection(context, first.build());
  }

  Column column(Expr value, String name) {
    return values.share(value, name);
  }

  /// @param filter one of the conditions, or none
  @Nullable Column filter(@Nullable Expr filter) {
    Column column = filters.get(filter);
    return column == null ? null : column(column.ref(), column.name());
  }

  Column argument(Expr value, @Nullable Expr filter) {
    Column passes = filters.get(filter);
    if (passes == null || value instanceof Expr.ColumnRef || value instanceof Expr.Literal) {
      return column(value, OutputNames.NONE);
    }
    return column(
        new Expr.Case(
            List.of(new Expr.When(passes.ref(), value)), new Expr.Literal(value.type(), null)),
        OutputNames.NONE);
  }

  Plan build() {
    return values.build();
  }
}
