package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import java.util.List;

/// A bound expression, with the offset at which errors about it are reported.
///
/// Only a literal can still have the type `unknown`. Its value is then its text.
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

  public Operand with(Expr replacement) {
    return new Operand(replacement, offset);
  }

  public static List<Expr> exprs(List<Operand> operands) {
    return operands.stream().map(Operand::expr).toList();
  }
}
