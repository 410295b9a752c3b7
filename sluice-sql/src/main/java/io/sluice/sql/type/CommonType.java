package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.function.Placeholders;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Finds the one type of the values in a `CASE`, a `UNION`, a column of `VALUES` and the like.
public final class CommonType {
  private final Casts casts;

  public CommonType(Casts casts) {
    this.casts = casts;
  }

  /// Converts every operand to their common type.
  public List<Expr> unify(String construct, List<Operand> operands) {
    return unify(bare(construct, operands), operands);
  }

  /// Like [#unify], but numerics of different types keep each its own scale.
  public List<Expr> unifyKeepingScales(String construct, List<Operand> operands) {
    SqlType type = sharedOr(bare(construct, operands), operands, Operand::type);
    return operands.stream().map(operand -> casts.convert(operand, type)).toList();
  }

  /// The one type that all operands but NULLs have, or else the other.
  static SqlType sharedOr(SqlType other, List<Operand> operands, Function<Operand, SqlType> type) {
    List<SqlType> types =
        operands.stream().filter(operand -> !operand.isNull()).map(type).distinct().toList();
    return types.size() == 1 && !types.contains(SqlType.UNKNOWN) ? types.getFirst() : other;
  }

  /// @param bare the common type, without modifiers
  List<Expr> unify(SqlType bare, List<Operand> operands) {
    TypeKind kind = bare.kind();
    List<Operand> typed = new ArrayList<>(operands.size());
    SqlType common = null;
    for (Operand operand : operands) {
      if (operand.isNull()) {
        typed.add(operand);
        continue;
      }
      if (kind == TypeKind.NUMERIC
          && operand.kind() != kind
          && (Placeholders.isOrWillBeLiteral(operand.expr()) || operand.isUnknown())) {
        typed.add(operand.with(casts.toKind(operand, kind)));
      } else {
        typed.add(operand);
      }
      SqlType type = typed.getLast().type();
      type = kind == TypeKind.NUMERIC ? Casts.numericType(type) : type;
      type = type.kind() == kind ? type : bare;
      common = common == null ? type : merge(common, type, bare);
    }
    SqlType target = common == null ? bare : common;
    return typed.stream().map(operand -> casts.convert(operand, target)).toList();
  }

  private static SqlType bare(String construct, List<Operand> operands) {
    SqlType common = SqlType.UNKNOWN;
    for (Operand operand : operands) {
      if (!mix(common.kind(), operand.kind())) {
        throw new SluiceException(
                SqlState.DATATYPE_MISMATCH,
                "%s types %s and %s cannot be matched"
                    .formatted(construct, TypeNames.bare(common), operand.typeName()))
            .at(operand.offset());
      }
      common = wider(common, operand.type());
    }
    for (Operand operand : operands) {
      if (!Coercion.IMPLICIT.allows(operand.type(), common)) {
        throw new SluiceException(
                SqlState.CANNOT_COERCE,
                "%s could not convert type %s to %s"
                    .formatted(construct, operand.typeName(), TypeNames.bare(common)))
            .at(operand.offset());
      }
    }
    return common.kind() == TypeKind.UNKNOWN ? SqlType.TEXT : TypeNames.bare(common);
  }

  /// The common type without modifiers, if there is one. It is `unknown` if all are.
  static Optional<SqlType> find(List<SqlType> types) {
    SqlType common = types.stream().reduce(SqlType.UNKNOWN, CommonType::wider);
    return types.stream()
            .allMatch(
                type -> mix(type.kind(), common.kind()) && Coercion.IMPLICIT.allows(type, common))
        ? Optional.of(TypeNames.bare(common))
        : Optional.empty();
  }

  static boolean mix(TypeKind a, TypeKind b) {
    return a == TypeKind.UNKNOWN || b == TypeKind.UNKNOWN || Category.of(a) == Category.of(b);
  }

  /// Of two kinds that mix, the one that the other casts to, or else the first.
  static TypeKind wider(TypeKind first, TypeKind second) {
    return Coercion.IMPLICIT.allows(second, first) ? first : second;
  }

  private static SqlType wider(SqlType first, SqlType second) {
    return Coercion.IMPLICIT.allows(first, second) && !Coercion.IMPLICIT.allows(second, first)
        ? second
        : first;
  }

  private static SqlType merge(SqlType a, SqlType b, SqlType bare) {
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
    return bare;
  }
}
