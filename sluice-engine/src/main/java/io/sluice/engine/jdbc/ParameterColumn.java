package io.sluice.engine.jdbc;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.plan.Expr;
import java.math.BigDecimal;

/// The values that one parameter has in a batch, in one type. A NULL fits any.
final class ParameterColumn {
  private static final int FIRST_CAPACITY = 64;

  private SqlType type = SqlType.UNKNOWN;
  private VectorBuilder values = builder(SqlType.UNKNOWN);
  private boolean hasOnlyNulls = true;

  boolean takes(Expr.Literal value) {
    return hasOnlyNulls
        || value.type() == type
        || value.value() == null
        || typeOf(value).equals(type);
  }

  void add(Expr.Literal value) {
    if (hasOnlyNulls && (value.value() != null || value.type().kind() != TypeKind.UNKNOWN)) {
      retype(typeOf(value));
      hasOnlyNulls = value.value() == null;
    }
    values.appendValue(value.value());
  }

  long textBytes() {
    return values instanceof TextVectorBuilder text ? text.bytes().length() : 0;
  }

  SqlType type() {
    return type;
  }

  Vector build() {
    return values.build();
  }

  /// The value that was added.
  static Expr.Literal literal(SqlType type, Vector vector, int row) {
    Object value = Values.get(type, vector, row);
    return value instanceof BigDecimal number
        ? Literals.numeric(number)
        : new Expr.Literal(type, value);
  }

  private void retype(SqlType other) {
    if (!other.equals(type)) {
      int nulls = values.size();
      type = other;
      values = builder(other);
      for (int i = 0; i < nulls; i++) {
        values.appendNull();
      }
    }
  }

  /// Each `BigDecimal` has a precision of its own.
  private static SqlType typeOf(Expr.Literal value) {
    return value.type().kind() == TypeKind.NUMERIC ? SqlType.NUMERIC : value.type();
  }

  private static VectorBuilder builder(SqlType type) {
    return VectorBuilder.of(type, Allocator.HEAP, FIRST_CAPACITY);
  }
}
