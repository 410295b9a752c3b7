package io.sluice.exec.function;

import io.sluice.data.type.SqlType;
import io.sluice.exec.aggregate.Aggregates;
import io.sluice.exec.expr.ConstantFolding;
import io.sluice.exec.function.scalar.ScalarFunctions;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Signature;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/// Every scalar function, operator and aggregate.
public final class Builtins implements FunctionCatalog {
  /// In UTC.
  public static final FunctionCatalog CATALOG = new Builtins(ZoneOffset.UTC);

  private final ZoneId zone;

  public Builtins(ZoneId zone) {
    this.zone = zone;
  }

  @Override
  public ZoneId zone() {
    return zone;
  }

  @Override
  public List<Signature> overloads(String name) {
    List<Signature> scalar = ScalarFunctions.signatures(name);
    if (!scalar.isEmpty()) {
      return scalar;
    }
    return Aggregates.signatures().stream()
        .filter(signature -> signature.id().name().equals(name))
        .toList();
  }

  @Override
  public Optional<Expr.Literal> evaluate(Expr constant) {
    return ConstantFolding.toLiteral(constant, zone);
  }

  @Override
  public List<SqlType> stateTypes(FunctionId aggregate, List<SqlType> argumentTypes) {
    return Aggregates.stateTypes(aggregate, argumentTypes);
  }
}
