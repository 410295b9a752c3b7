package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import java.util.ArrayList;
import java.util.List;

/// Finds the one type of the values in a `CASE`, a `UNION`, a column of `VALUES` and the like.
public final class CommonType {
  private final Casts casts;

  public CommonType(Casts casts) {
    this.casts = casts;
  }

  /// Converts every operand to their common type.
  public List<Expr> unify(String construct, List<Operand> operands) {
    return unify(kind(construct, operands), operands);
  }

  List<Expr> unify(TypeKind kind, List<Operand> operands) {
    List<Operand> typed = new ArrayList<>(operands.size());
    SqlType common = null;
    for (Operand operand : operands) {
      if (operand.isUnknown()
          && operand.expr() instanceof Expr.Literal(_, var text)
          && text == null) {
        typed.add(operand);
        continue;
      }
      if (kind == TypeKind.NUMERIC
          && operand.kind() != kind
          && operand.expr() instanceof Expr.Literal) {
        typed.add(operand.with(casts.toKind(operand, kind)));
      } else {
        typed.add(operand);
      }
      SqlType type = typed.getLast().type();
      type = kind == TypeKind.NUMERIC ? Casts.numericType(type) : type;
      type = type.kind() == kind ? type : SqlType.of(kind);
      common = common == null ? type : merge(common, type);
    }
    SqlType target = common == null ? SqlType.of(kind) : common;
    return typed.stream().map(operand -> casts.convert(operand, target)).toList();
  }

  private static TypeKind kind(String construct, List<Operand> operands) {
    TypeKind common = TypeKind.UNKNOWN;
    for (Operand operand : operands) {
      if (!mix(common, operand.kind())) {
        throw new SluiceException(
                SqlState.DATATYPE_MISMATCH,
                "%s types %s and %s cannot be matched"
                    .formatted(construct, common.sqlName(), operand.kind().sqlName()))
            .at(operand.offset());
      }
      common = wider(common, operand.kind());
    }
    return common == TypeKind.UNKNOWN ? TypeKind.TEXT : common;
  }

  static boolean mix(TypeKind a, TypeKind b) {
    return a == TypeKind.UNKNOWN || b == TypeKind.UNKNOWN || Category.of(a) == Category.of(b);
  }

  /// Of two kinds that mix, the one that the other casts to, or else the first.
  static TypeKind wider(TypeKind first, TypeKind second) {
    return Coercion.IMPLICIT.allows(second, first) ? first : second;
  }

  private static SqlType merge(SqlType a, SqlType b) {
    if (a.equals(b)) {
      return a;
    }
    if (a.isFixedNumeric() && b.isFixedNumeric()) {
      int scale = Math.max(a.scale(), b.scale());
      int precision = Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + scale;
      if (precision <= Numerics.MAX_PRECISION) {
        return SqlType.numeric(precision, scale);
      }
    }
    return SqlType.of(a.kind());
  }
}
