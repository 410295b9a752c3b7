package io.sluice.plan.function;

public enum Volatility {
  IMMUTABLE,
  /// Constant within a statement, like `now()`.
  STABLE,
  VOLATILE
}
