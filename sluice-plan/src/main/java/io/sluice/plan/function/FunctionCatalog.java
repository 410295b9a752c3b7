package io.sluice.plan.function;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The functions, operators and casts that the executor has.
public interface FunctionCatalog {
  /// What only the binder calls, for subscripts, `ANY` and the like. So is any name with a space.
  Set<String> INTERNAL =
      Set.of("array_of", "array_get", "array_slice", "array_has", "check_limit", "check_offset");

  /// Every overload of every name. Slow.
  default List<Signature> all() {
    return List.of();
  }

  /// Empty for an unknown name.
  List<Signature> overloads(String name);

  /// Computes an expression that has no columns, subqueries or volatile calls, with the executor's
  /// own kernels, and raises its errors. Empty when a literal cannot stand for the result: it
  /// depends on the statement's time, or is an inexact quotient.
  Optional<Expr.Literal> evaluate(Expr constant);

  /// The columns in which an aggregate's partial state moves between operators and nodes. Empty if
  /// it has none, and so must see all of a group in one phase.
  List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes);

  /// The session's time zone, in which constants are read and computed.
  default ZoneId zone() {
    return ZoneOffset.UTC;
  }
}
