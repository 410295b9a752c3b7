package io.sluice.exec.aggregate;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.util.List;

/// The running values that aggregates are made of.
enum Fold {
  COUNT,
  SUM,
  /// The exact sum of the squares of integers or numerics.
  SQUARES,
  MIN,
  MAX,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  /// See [FloatMoments].
  MOMENTS,
  /// See [DistinctHashes].
  HASHES;

  /// No table has enough rows for a sum of such values to pass 38 digits.
  private static final int MAX_HARMLESS_PRECISION = 19;

  /// The running value comes first, and is NULL for a state without values. A sum that may outgrow
  /// it has a second column for the excess, so that only the total can overflow, however the rows
  /// were divided among tasks.
  List<SqlType> stateTypes(List<SqlType> arguments) {
    return switch (this) {
      case COUNT -> List.of(SqlType.BIGINT);
      case SUM -> sumTypes(arguments.getFirst());
      case SQUARES -> squareTypes(arguments.getFirst());
      case MIN, MAX, BIT_AND, BIT_OR, BIT_XOR -> arguments;
      case MOMENTS -> FloatMoments.stateTypes(arguments.size());
      case HASHES -> List.of(SqlType.BIGINT, SqlType.BYTEA);
    };
  }

  private static List<SqlType> sumTypes(SqlType argument) {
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

  private static List<SqlType> squareTypes(SqlType argument) {
    return sumTypes(
        argument.lanes() == 1
            ? SqlType.numeric(Numerics.MAX_PRECISION, 2 * argument.scale())
            : SqlType.NUMERIC);
  }
}
