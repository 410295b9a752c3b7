package io.sluice.plan.function;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import java.util.List;
import java.util.function.Function;

/// How a function is called.
///
/// The binder casts each argument to its parameter's kind, and leaves alone one that has that kind,
/// so precision and scale reach `resultType`. A parameter of kind `UNKNOWN` takes any type as it
/// is. An integer becomes the fixed numeric of 5, 10 or 19 digits.
///
/// @param isVariadic whether the last parameter may repeat
/// @param resultType from the arguments, once cast; it may look at literals, as `round(x, 2)` does
public record Signature(
    FunctionId id,
    FunctionKind kind,
    boolean isVariadic,
    Volatility volatility,
    Function<List<Expr>, SqlType> resultType) {
  public boolean isAggregate() {
    return kind.isAggregate();
  }
}
