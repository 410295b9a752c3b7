package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    TypeKind kind = kind(operator, left, right, offset);
    boolean swaps = !Exprs.anyMatch(left.expr(), Comparisons::readsRow);
    List<Expr> sides = align(swaps ? List.of(right, left) : List.of(left, right), kind);
    return new Expr.Compare(operator, sides.get(swaps ? 1 : 0), sides.get(swaps ? 0 : 1));
  }

  private static boolean readsRow(Expr expr) {
    return expr instanceof Expr.ColumnRef || expr instanceof Expr.Subquery;
  }

  /// Sorts the candidates of `IN` into groups that can each be compared with the value in one type.
  ///
  /// As in PostgreSQL, two or more constants first take the type that they have in common with the
  /// value. Then each candidate compares as it would in `=`.
  ///
  /// @param varying the candidates that read a column of their own query
  public List<List<Operand>> groupCandidates(
      Operand value, List<Operand> constants, List<Operand> varying, int offset) {
    List<Operand> typed = new ArrayList<>(alike(value, constants));
    typed.addAll(varying);
    Map<TypeKind, List<Operand>> groups = new LinkedHashMap<>();
    for (Operand candidate : typed) {
      TypeKind kind = kind(Comparison.EQUAL, value, candidate, offset);
      groups.computeIfAbsent(widestExact(kind), _ -> new ArrayList<>()).add(candidate);
    }
    return List.copyOf(groups.values());
  }

  private List<Operand> alike(Operand value, List<Operand> constants) {
    TypeKind common = value.kind();
    for (Operand constant : constants) {
      if (!CommonType.mix(common, constant.kind())) {
        return constants;
      }
      common = CommonType.wider(common, constant.kind());
    }
    TypeKind kind = common;
    return constants.size() < 2 || kind == TypeKind.UNKNOWN
        ? constants
        : constants.stream().map(each -> each.with(casts.toKind(each, kind))).toList();
  }

  /// The widest kind in which a comparison has the same result.
  private static TypeKind widestExact(TypeKind kind) {
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT -> TypeKind.NUMERIC;
      case VARCHAR -> TypeKind.TEXT;
      case DATE, TIMESTAMP -> TypeKind.TIMESTAMPTZ;
      default -> kind;
    };
  }

  /// @param candidates one group from [#groupCandidates]
  public Expr inList(Operand value, List<Operand> candidates, int offset) {
    TypeKind kind = TypeKind.UNKNOWN;
    List<Operand> operands = new ArrayList<>(List.of(value));
    for (Operand candidate : candidates) {
      kind = CommonType.wider(kind, kind(Comparison.EQUAL, value, candidate, offset));
      operands.add(candidate);
    }
    List<Expr> aligned = align(operands, kind);
    return new Expr.InList(aligned.getFirst(), List.copyOf(aligned.subList(1, aligned.size())));
  }

  /// Converts both sides to the very same type.
  public List<Expr> unify(Comparison operator, Operand left, Operand right, int offset) {
    return commonType.unify(kind(operator, left, right, offset), List.of(left, right));
  }

  /// The kind in which PostgreSQL compares the operands.
  public static TypeKind kind(Comparison operator, Operand left, Operand right, int offset) {
    TypeKind first = left.kind();
    TypeKind second = right.kind();
    if (!CommonType.mix(first, second)) {
      String symbol = operator.symbol().startsWith("IS") ? "=" : operator.symbol();
      throw Overloads.noOperator(first.sqlName() + " " + symbol + " " + second.sqlName())
          .at(offset);
    }
    if (Overloads.mixesReal(left, right)) {
      return TypeKind.DOUBLE;
    }
    TypeKind common =
        second == TypeKind.TEXT || first == TypeKind.VARCHAR
            ? CommonType.wider(second, first)
            : CommonType.wider(first, second);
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
