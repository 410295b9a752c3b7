package io.sluice.planner.scalar;

import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Finds the columns whose NULL decides an expression.
public final class Strictness {
  /// Besides these, every operator but the `||` of arrays gives NULL for a NULL argument.
  private static final Set<String> STRICT_FUNCTIONS =
      Set.of(
          "abs",
          "ceil",
          "floor",
          "round",
          "sqrt",
          "length",
          "lower",
          "upper",
          "substr",
          "substring",
          "extract",
          "date_part",
          "date_trunc");

  private Strictness() {}

  /// The columns of which any one, if NULL, keeps the predicate from being true.
  public static Set<Column> rejected(Expr predicate) {
    Set<Column> columns = new HashSet<>();
    switch (predicate) {
      case Expr.And(var terms) -> terms.forEach(term -> columns.addAll(rejected(term)));
      case Expr.Or(var terms) -> {
        columns.addAll(rejected(terms.getFirst()));
        terms.stream().skip(1).forEach(term -> columns.retainAll(rejected(term)));
      }
      case Expr.Not(Expr.IsNull(var input)) -> collect(input, columns);
      default -> collect(predicate, columns);
    }
    return columns;
  }

  /// The columns of which any one, if NULL, makes the value NULL.
  public static Set<Column> propagated(Expr value) {
    Set<Column> columns = new HashSet<>();
    collect(value, columns);
    return columns;
  }

  /// The operands of which any one, if NULL, makes the value NULL.
  static List<Expr> decidingOperands(Expr value) {
    if (value instanceof Expr.InList list) {
      return List.of(list.value());
    }
    return isStrict(value) ? Exprs.children(value) : List.of();
  }

  private static void collect(Expr value, Set<Column> columns) {
    if (value instanceof Expr.ColumnRef(var column)) {
      columns.add(column);
    }
    decidingOperands(value).forEach(operand -> collect(operand, columns));
  }

  private static boolean isStrict(Expr value) {
    return switch (value) {
      case Expr.Cast _, Expr.Not _ -> true;
      case Expr.Compare(var operator, _, _) ->
          operator != Comparison.DISTINCT && operator != Comparison.NOT_DISTINCT;
      case Expr.Call call ->
          !Character.isLetter(call.function().name().charAt(0))
                  && call.type().kind() != TypeKind.ARRAY
              || STRICT_FUNCTIONS.contains(call.function().name());
      default -> false;
    };
  }
}
