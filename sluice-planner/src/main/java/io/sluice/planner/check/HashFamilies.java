package io.sluice.planner.check;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Which types hash equal values alike, as [Hashes] promises.
final class HashFamilies {
  private HashFamilies() {}

  static boolean areAlike(SqlType first, SqlType second) {
    return family(first) == family(second);
  }

  /// The column that always hashes as the expression does, if there is one.
  static @Nullable Column origin(Expr expr) {
    return switch (expr) {
      case Expr.ColumnRef(Column column) -> column;
      case Expr.Cast(var input, var type, _, _)
          when areAlike(input.type(), type) && isLossless(input.type(), type) ->
          origin(input);
      default -> null;
    };
  }

  /// A value that is too large for the target is an error, and so does not count as lost.
  private static boolean isLossless(SqlType source, SqlType target) {
    return switch (family(target)) {
      case NUMERIC ->
          target.isVariableNumeric()
              || !source.isVariableNumeric() && source.scale() <= target.scale();
      case TEXT ->
          target.kind() != TypeKind.CHAR && !target.kind().cutsText() && target.precision() == 0;
      case DOUBLE -> target.kind() == TypeKind.DOUBLE;
      default -> source.equals(target);
    };
  }

  private static TypeKind family(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT, NUMERIC -> TypeKind.NUMERIC;
      case REAL, DOUBLE -> TypeKind.DOUBLE;
      case TEXT, VARCHAR, CHAR, NAME, LETTER -> TypeKind.TEXT;
      case BOOLEAN,
          BYTEA,
          UUID,
          JSON,
          JSONB,
          ARRAY,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMPTZ,
          INTERVAL,
          UNKNOWN,
          ELEMENT,
          OID,
          RECORD,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGPROC,
          REGROLE ->
          type.kind();
    };
  }
}
