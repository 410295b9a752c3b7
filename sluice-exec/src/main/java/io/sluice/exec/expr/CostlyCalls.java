package io.sluice.exec.expr;

import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Volatility;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/// Tells the expressions that may cost more than looking their result up. How much they do cost is
/// measured as they run.
final class CostlyCalls {
  private static final Set<String> FUNCTIONS =
      Set.of(
          "~",
          "~*",
          "md5",
          "sha224",
          "sha256",
          "sha384",
          "sha512",
          "normalize",
          "is_normalized",
          "casefold",
          "initcap",
          "translate",
          "format",
          "to_char",
          "to_date",
          "to_timestamp",
          "to_number",
          "age",
          "string_to_array",
          "array_sort");

  private static final Set<String> NUMERIC_FUNCTIONS =
      Set.of("sqrt", "exp", "ln", "log", "log10", "^", "power", "pow", "factorial");

  /// An expression with this much weight is cached as a whole. A plain call weighs one.
  private static final int MIN_WEIGHT = 24;

  private static final int COSTLY_WEIGHT = MIN_WEIGHT / 2;
  private static final int MAX_INPUTS = 3;

  private CostlyCalls() {}

  /// Whether the call or cast itself is costly and not volatile, whatever its arguments are.
  static boolean isCostly(Expr expr) {
    if (expr instanceof Expr.Cast cast) {
      TypeKind target = cast.type().kind();
      return cast.input().type().kind().isString()
          && (target == TypeKind.JSONB || target == TypeKind.JSON);
    }
    if (!(expr instanceof Expr.Call call)
        || call.volatility() == Volatility.VOLATILE
        || call.arguments().isEmpty()) {
      return false;
    }
    String name = call.function().name();
    TypeKind first = call.arguments().getFirst().type().kind();
    return Intrinsics.isJava(call)
        || name.startsWith("regexp_")
        || FUNCTIONS.contains(name) && !(name.equals("~") && call.arguments().size() == 1)
        || name.equals("substring") && call.arguments().getLast().type().kind().isString()
        || first == TypeKind.JSON
        || call.type().kind() == TypeKind.NUMERIC && NUMERIC_FUNCTIONS.contains(name);
  }

  /// The few columns and variables of an expression that is long enough to be cached as a whole, as
  /// the body of an SQL function may be. Otherwise none.
  ///
  /// @param isInSight whether a variable is bound outside the expression
  static Set<Expr> inputsOfLongExpression(Expr expr, Predicate<Expr> isInSight) {
    if (!(expr instanceof Expr.Call || expr instanceof Expr.Cast || expr instanceof Expr.Case)) {
      return Set.of();
    }
    Set<Expr> inputs = new LinkedHashSet<>();
    int weight = 0;
    for (Deque<Expr> pending = new ArrayDeque<>(List.of(expr)); !pending.isEmpty(); ) {
      Expr part = pending.pop();
      if (part instanceof Expr.ColumnRef || Intrinsics.isVariable(part) && isInSight.test(part)) {
        inputs.add(part);
      } else if (part instanceof Expr.Call call
          && call.volatility() == Volatility.VOLATILE
          && !Intrinsics.isLet(part)
          && !Intrinsics.isVariable(part)) {
        return Set.of();
      } else if (part instanceof Expr.Call || part instanceof Expr.Cast) {
        weight += isCostly(part) ? COSTLY_WEIGHT : 1;
      }
      if (inputs.size() > MAX_INPUTS) {
        return Set.of();
      }
      Exprs.children(part).forEach(pending::push);
    }
    return weight >= MIN_WEIGHT ? inputs : Set.of();
  }
}
