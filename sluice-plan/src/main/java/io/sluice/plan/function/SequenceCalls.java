package io.sluice.plan.function;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.Position;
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

  public Expr call(List<Expr> arguments, int offset) {
    Expr call =
        new Expr.Call(
            new FunctionId(name().toLowerCase(Locale.ROOT), List.of()),
            arguments,
            SqlType.BIGINT,
            Volatility.VOLATILE,
            new Position(offset));
    return Intrinsics.confined(call, "a sequence", Volatility.VOLATILE);
  }

  public static boolean isCall(Expr expr) {
    return of(expr).isPresent();
  }

  public static Optional<SequenceCalls> of(Expr expr) {
    return expr instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE
        ? Arrays.stream(values())
            .filter(each -> each.name().equalsIgnoreCase(call.function().name()))
            .findFirst()
        : Optional.empty();
  }
}
