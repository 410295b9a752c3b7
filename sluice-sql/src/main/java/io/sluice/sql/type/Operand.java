package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import java.util.List;

/// A bound expression, with the offset at which errors about it are reported.
///
/// Only a literal, whose value is then its text, or an untyped placeholder can still have the type
/// `unknown`.
public record Operand(Expr expr, int offset) {
  public SqlType type() {
    return expr.type();
  }

  public TypeKind kind() {
    return expr.type().kind();
  }

  public boolean isUnknown() {
    return kind() == TypeKind.UNKNOWN;
  }

  /// Whether it is the untyped `NULL`.
  public boolean isNull() {
    return isUnknown() && expr instanceof Expr.Literal(_, var text) && text == null;
  }

  /// As messages name its type.
  public String typeName() {
    return TypeNames.bare(type()).toString();
  }

  public Operand with(Expr replacement) {
    return new Operand(replacement, offset);
  }

  static List<SqlType> types(List<Operand> operands) {
    return operands.stream().map(Operand::type).toList();
  }

  public static List<Expr> exprs(List<Operand> operands) {
    return operands.stream().map(Operand::expr).toList();
  }
}
