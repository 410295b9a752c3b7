package io.sluice.exec.function.scalar;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.ValueOrder;

/// Compares single values that are not NULL. Not thread-safe.
@FunctionalInterface
interface RowOrder {
  int compare(Vector left, int leftRow, Vector right, int rightRow);

  static RowOrder of(SqlType leftType, SqlType rightType) {
    if (leftType.kind() != TypeKind.NUMERIC) {
      return ValueOrder.of(leftType, rightType)::compare;
    }
    Decimal a = new Decimal();
    Decimal b = new Decimal();
    return (left, i, right, j) -> {
      a.load(leftType, left, i);
      b.load(rightType, right, j);
      return a.compare(b);
    };
  }
}
