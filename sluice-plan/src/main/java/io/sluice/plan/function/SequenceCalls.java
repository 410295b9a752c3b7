package io.sluice.plan.function;

import io.sluice.plan.Expr;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The calls that read and move sequences. Only the coordinator has those, so each call is marked
/// for it. A first argument is the name that [io.sluice.plan.catalog.Catalog#use] was told.
public enum SequenceCalls {
  NEXTVAL,
  CURRVAL,
  SETVAL,
  LASTVAL;

  private final FunctionId id = new FunctionId(name().toLowerCase(Locale.ROOT), List.of());

  public static boolean isCall(Expr expr) {
    return of(expr).isPresent();
  }

  public static Optional<SequenceCalls> of(Expr expr) {
    return expr instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE
        ? Arrays.stream(values()).filter(each -> each.id.equals(call.function())).findFirst()
        : Optional.empty();
  }
}
