package io.sluice.sql.bind;

import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.function.Intrinsics;
import java.util.ArrayList;
import java.util.List;

/// Turns the operands that one construct has marked as [SharedValues] into variables of its own,
/// which only the rows that reach the construct compute.
final class LocalValues {
  private record Shared(Expr value, Expr marked) {}

  private final Context context;
  private final List<Shared> pending = new ArrayList<>();

  LocalValues(Context context) {
    this.context = context;
  }

  int count() {
    return pending.size();
  }

  void add(Expr value, Expr marked) {
    pending.add(new Shared(value, marked));
  }

  /// The marks stay if the construct has parts that will be computed elsewhere.
  ///
  /// @param first the [#count] before the construct was bound
  Expr finish(Expr construct, int first) {
    List<Shared> own = pending.subList(first, pending.size());
    Expr result = construct;
    if (!Exprs.anyMatch(construct, this::isComputedElsewhere)) {
      for (Shared shared : own.reversed()) {
        long number = context.inliner.newVariable();
        Expr variable = Intrinsics.variable(number, shared.value.type());
        result = Intrinsics.let(number, shared.value, replace(result, shared.marked, variable));
      }
    }
    own.clear();
    return Exprs.anyMatch(result, SharedValues::isMarked) ? construct : result;
  }

  private boolean isComputedElsewhere(Expr part) {
    return part instanceof Expr.Subquery
        || CorrelatedTests.isUnfinished(part)
        || SetCalls.isSet(part)
        || context.inliner.becomesSubquery(part);
  }

  private static Expr replace(Expr expr, Expr old, Expr replacement) {
    return expr.equals(old)
        ? replacement
        : Exprs.mapChildren(expr, child -> replace(child, old, replacement));
  }
}
