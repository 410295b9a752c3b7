package io.sluice.exec.aggregate;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.util.List;

/// The running values that aggregates are made of.
enum Fold {
  COUNT,
  SUM,
  MIN,
  MAX;

  /// No table has enough rows for a sum of such values to pass 38 digits.
  private static final int MAX_HARMLESS_PRECISION = 19;

  /// The running value comes first. A sum that may outgrow it has a second column for the excess,
  /// so that only the total can overflow, however the rows were divided among tasks.
  List<SqlType> stateTypes(SqlType argument) {
    if (this != SUM) {
      return List.of(this == COUNT ? SqlType.BIGINT : argument);
    }
    if (argument.kind().isFloat()) {
      return List.of(SqlType.DOUBLE);
    }
    if (argument.isVariableNumeric()) {
      return List.of(argument, SqlType.TEXT);
    }
    if (argument.kind() == TypeKind.INTERVAL) {
      return List.of(argument);
    }
    SqlType total = SqlType.numeric(Numerics.MAX_PRECISION, argument.scale());
    return argument.precision() > MAX_HARMLESS_PRECISION
        ? List.of(total, SqlType.BIGINT)
        : List.of(total);
  }
}
