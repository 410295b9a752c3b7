package io.sluice.plan.function;

public enum FunctionKind {
  SCALAR,
  /// Returns any number of rows, each of the result type.
  SET,
  /// An aggregate whose result does not depend on the order of its rows.
  AGGREGATE,
  /// An aggregate whose result does, such as `string_agg`.
  SEQUENCE_AGGREGATE,
  /// An aggregate with `WITHIN GROUP`. Its last parameter is the value that is ordered.
  ORDERED_SET,
  /// Only called with `OVER`.
  WINDOW;

  public boolean isAggregate() {
    return this == AGGREGATE || this == SEQUENCE_AGGREGATE || this == ORDERED_SET;
  }
}
