package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// Gives the operands of a comparison the types in which it is done.
///
/// A constant takes the other side's type where that holds it exactly, so that the other side needs
/// no cast and a scan can test it.
public final class Comparisons {
  private final Casts casts;
  private final CommonType commonType;

  public Comparisons(Casts casts, CommonType commonType) {
    this.casts = casts;
    this.commonType = commonType;
  }

  public static Optional<Comparison> ofSymbol(String symbol) {
    return Arrays.stream(Comparison.values()).filter(op -> op.symbol().equals(symbol)).findAny();
  }

  public Expr compare(Comparison operator, Operand left, Operand right, int offset) {
    TypeKind kind = kind(operator, List.of(left, right), offset);
    boolean swaps = !Exprs.anyMatch(left.expr(), Comparisons::readsRow);
    List<Expr> sides = align(swaps ? List.of(right, left) : List.of(left, right), kind);
    return new Expr.Compare(operator, sides.get(swaps ? 1 : 0), sides.get(swaps ? 0 : 1));
  }

  private static boolean readsRow(Expr expr) {
    return expr instanceof Expr.ColumnRef || expr instanceof Expr.Subquery;
  }

  /// @param operands the value, then its candidates
  public Expr inList(List<Operand> operands, int offset) {
    List<Expr> aligned = align(operands, kind(Comparison.EQUAL, operands, offset));
    return new Expr.InList(aligned.getFirst(), List.copyOf(aligned.subList(1, aligned.size())));
  }

  /// Converts both sides to the very same type.
  public List<Expr> unify(Comparison operator, Operand left, Operand right, int offset) {
    List<Operand> sides = List.of(left, right);
    return commonType.unify(kind(operator, sides, offset), sides);
  }

  /// The kind in which PostgreSQL compares the operands.
  public static TypeKind kind(Comparison operator, List<Operand> operands, int offset) {
    TypeKind common = TypeKind.UNKNOWN;
    for (Operand operand : operands) {
      TypeKind next = operand.kind();
      if (!CommonType.mix(common, next)) {
        String symbol = operator.symbol().startsWith("IS") ? "=" : operator.symbol();
        throw Overloads.noOperator(common.sqlName() + " " + symbol + " " + next.sqlName())
            .at(offset);
      }
      common =
          next == TypeKind.TEXT || common == TypeKind.VARCHAR
              ? CommonType.wider(next, common)
              : CommonType.wider(common, next);
    }
    if (operands.size() == 2 && Overloads.mixesReal(operands.get(0), operands.get(1))) {
      return TypeKind.DOUBLE;
    }
    return common == TypeKind.UNKNOWN ? TypeKind.TEXT : common;
  }

  private List<Expr> align(List<Operand> operands, TypeKind kind) {
    List<Operand> typed = new ArrayList<>(operands.size());
    for (Operand operand : operands) {
      boolean ignoresPadding = kind == TypeKind.CHAR && operand.kind() == TypeKind.VARCHAR;
      typed.add(
          operand.isUnknown() || ignoresPadding
              ? operand.with(casts.toKind(operand, kind))
              : operand);
    }
    SqlType own = typed.getFirst().type();
    boolean allAlike = true;
    for (int i = 1; i < typed.size(); i++) {
      typed.set(i, narrow(typed.get(i), own));
      allAlike &= areAlike(own.kind(), typed.get(i).kind());
    }
    return allAlike
        ? Operand.exprs(typed)
        : typed.stream().map(operand -> casts.toKind(operand, kind)).toList();
  }

  private Operand narrow(Operand operand, SqlType type) {
    if (!operand.type().equals(type) && casts.fold(operand.expr()) instanceof Expr.Literal value) {
      return operand.with(Literals.exactly(value, type).orElse(value));
    }
    return operand;
  }

  private static boolean areAlike(TypeKind a, TypeKind b) {
    return a == b || (a.isInteger() && b.isInteger()) || (a.isString() && b.isString());
  }
}
