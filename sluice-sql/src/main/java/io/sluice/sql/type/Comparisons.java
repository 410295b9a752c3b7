package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Gives the operands of a comparison the types in which it is done.
///
/// A constant takes the other side's type where that holds it exactly, so that the other side needs
/// no cast and a scan can test it.
public final class Comparisons {
  private static final SqlType BPCHAR = SqlType.of(TypeKind.CHAR);
  private static final Map<String, Comparison> BY_SYMBOL =
      Arrays.stream(Comparison.values()).collect(Collectors.toMap(Comparison::symbol, op -> op));

  private final Casts casts;
  private final CommonType commonType;

  public Comparisons(Casts casts, CommonType commonType) {
    this.casts = casts;
    this.commonType = commonType;
  }

  public static Optional<Comparison> ofSymbol(String symbol) {
    return Optional.ofNullable(BY_SYMBOL.get(symbol));
  }

  /// Refuses a type whose values cannot be grouped.
  public static void requireEquality(SqlType type, int offset) {
    requireOperator("an equality", type, offset);
  }

  /// Refuses a type whose values cannot be sorted.
  public static void requireOrder(SqlType type, int offset) {
    requireOperator("an ordering", type, offset);
  }

  private static void requireOperator(String what, SqlType type, int offset) {
    if (type.element() != null && type.element().kind() == TypeKind.JSONB) {
      throw SluiceException.unsupported("comparing values of type jsonb[]").at(offset);
    }
    if ((type.element() == null ? type : type.element()).kind() == TypeKind.JSON) {
      throw new SluiceException(
              SqlState.UNDEFINED_FUNCTION,
              "could not identify " + what + " operator for type " + type)
          .at(offset);
    }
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
    List<SqlType> types =
        Stream.concat(Stream.of(value), constants.stream()).map(Operand::type).distinct().toList();
    TypeKind kind = CommonType.find(types).orElse(SqlType.UNKNOWN).kind();
    return constants.size() < 2 || kind == TypeKind.UNKNOWN || kind == TypeKind.ARRAY
        ? constants
        : constants.stream().map(each -> each.with(casts.toKind(each, kind))).toList();
  }

  /// The widest kind in which a comparison has the same result.
  private static TypeKind widestExact(TypeKind kind) {
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT -> TypeKind.NUMERIC;
      case VARCHAR -> TypeKind.TEXT;
      case DATE -> TypeKind.TIMESTAMP;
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

  /// The candidates as literals of one type, each equal to the value if and only if it was. Null if
  /// there is no such type, or one is not constant.
  public @Nullable List<Expr> asColumn(Operand value, List<Operand> candidates, int offset) {
    List<Operand> typed = new ArrayList<>();
    for (Operand candidate : candidates) {
      TypeKind kind = kind(Comparison.EQUAL, value, candidate, offset);
      if (kind == TypeKind.ARRAY
          || (!typed.isEmpty() && widestExact(kind) != widestExact(typed.getFirst().kind()))
          || !(casts.fold(casts.toKind(candidate, kind)) instanceof Expr.Literal literal)) {
        return null;
      }
      typed.add(candidate.with(literal));
    }
    return commonType.unify("IN", typed);
  }

  /// Converts both sides to the very same type.
  public List<Expr> unify(Comparison operator, Operand left, Operand right, int offset) {
    return unify(List.of(left, right), kind(operator, left, right, offset));
  }

  private List<Expr> unify(List<Operand> operands, TypeKind kind) {
    return kind == TypeKind.ARRAY
        ? commonType.unify("comparison", operands)
        : commonType.unify(SqlType.of(kind), operands);
  }

  /// The kind in which PostgreSQL compares the operands.
  public static TypeKind kind(Comparison operator, Operand left, Operand right, int offset) {
    TypeKind first = left.kind();
    TypeKind second = right.kind();
    if (!areComparable(left.type(), right.type())) {
      String symbol = operator.symbol().startsWith("IS") ? "=" : operator.symbol();
      throw Overloads.noOperator(left.typeName() + " " + symbol + " " + right.typeName())
          .at(offset);
    }
    if (first.holdsOid() || second.holdsOid()) {
      return TypeKind.OID;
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

  /// Arrays compare only with arrays of the same kind of element.
  private static boolean areComparable(SqlType a, SqlType b) {
    if (a.element() != null && b.element() != null) {
      return a.element().kind() == b.element().kind() && areComparable(a.element(), b.element());
    }
    if (a.kind().holdsOid() || b.kind().holdsOid()) {
      return Coercion.IMPLICIT.allows(a, SqlType.OID) && Coercion.IMPLICIT.allows(b, SqlType.OID);
    }
    return a.kind() != TypeKind.JSON
        && b.kind() != TypeKind.JSON
        && (Coercion.IMPLICIT.allows(a, b) || Coercion.IMPLICIT.allows(b, a));
  }

  private List<Expr> align(List<Operand> operands, TypeKind kind) {
    if (kind == TypeKind.ARRAY) {
      requireEquality(
          CommonType.find(Operand.types(operands)).orElseThrow(), operands.getFirst().offset());
      return unify(operands, kind);
    }
    List<Operand> typed = new ArrayList<>(operands.size());
    for (Operand operand : operands) {
      boolean ignoresPadding = kind == TypeKind.CHAR && operand.kind() == TypeKind.VARCHAR;
      boolean losesPadding = kind != TypeKind.CHAR && operand.type().equals(BPCHAR);
      typed.add(
          operand.isUnknown() || ignoresPadding || losesPadding
              ? operand.with(casts.toKind(operand, kind))
              : operand);
    }
    SqlType own = typed.getFirst().type();
    boolean allAlike = true;
    for (int i = 1; i < typed.size(); i++) {
      typed.set(i, typed.get(i).with(casts.narrow(typed.get(i).expr(), own)));
      allAlike &= areAlike(own.kind(), typed.get(i).kind());
    }
    return allAlike
        ? Operand.exprs(typed)
        : typed.stream().map(operand -> casts.toKind(operand, kind)).toList();
  }

  private static boolean areAlike(TypeKind a, TypeKind b) {
    return (a == b && !a.isObjectName())
        || (a.isInteger() && b.isInteger())
        || (a.isString() && b.isString());
  }
}
