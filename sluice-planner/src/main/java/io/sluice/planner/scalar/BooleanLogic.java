package io.sluice.planner.scalar;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// Builds flat AND, OR and NOT under three-valued logic, keeping terms in their order.
public final class BooleanLogic {
  public static final Expr NULL = new Expr.Literal(SqlType.BOOLEAN, null);

  private BooleanLogic() {}

  public static Expr of(boolean value) {
    return value ? Expr.TRUE : Expr.FALSE;
  }

  public static Expr and(List<Expr> terms) {
    List<Expr> kept = flatten(terms, Exprs::conjuncts);
    return kept.contains(Expr.FALSE) ? Expr.FALSE : Exprs.and(kept);
  }

  public static Expr or(List<Expr> terms) {
    List<Expr> kept = flatten(terms, BooleanLogic::disjuncts);
    if (kept.isEmpty() || kept.contains(Expr.TRUE)) {
      return of(!kept.isEmpty());
    }
    return kept.size() == 1 ? kept.getFirst() : new Expr.Or(kept);
  }

  public static Expr not(Expr input) {
    return switch (input) {
      case Expr.Literal(_, Boolean value) -> of(!value);
      case Expr.Literal _ -> NULL;
      case Expr.Not(var negated) -> negated;
      case Expr.And(var terms) -> or(Nodes.map(terms, BooleanLogic::not));
      case Expr.Or(var terms) -> and(Nodes.map(terms, BooleanLogic::not));
      case Expr.Compare(var operator, var left, var right) ->
          new Expr.Compare(operator.negated(), left, right);
      default -> new Expr.Not(input);
    };
  }

  /// A condition that is true exactly where the given one is.
  static Expr withNullAsFalse(Expr condition) {
    return switch (condition) {
      case Expr.Literal literal -> of(literal.equals(Expr.TRUE));
      case Expr.And(var terms) -> and(Nodes.map(terms, BooleanLogic::withNullAsFalse));
      case Expr.Or(var terms) -> or(Nodes.map(terms, BooleanLogic::withNullAsFalse));
      case Expr.Compare(var operator, var left, Expr.Literal(_, Boolean wanted))
          when operator == Comparison.NOT_DISTINCT ->
          withNullAsFalse(wanted ? left : not(left));
      case Expr.Not(Expr.InList(_, var candidates))
          when candidates.stream()
              .anyMatch(each -> each instanceof Expr.Literal literal && literal.value() == null) ->
          Expr.FALSE;
      case Expr.Case(var branches, Expr.Literal otherwise)
          when branches.size() == 1
              && !otherwise.equals(Expr.TRUE)
              && cannotFail(branches.getFirst().result()) ->
          withNullAsFalse(
              and(List.of(branches.getFirst().condition(), branches.getFirst().result())));
      default -> condition;
    };
  }

  /// Whether the expression may run on any row without raising an error.
  public static boolean cannotFail(Expr expr) {
    return !Exprs.anyMatch(
        expr,
        part ->
            part instanceof Expr.Call
                || part instanceof Expr.Cast
                || part instanceof Expr.Subquery);
  }

  static List<Expr> disjuncts(Expr expr) {
    if (expr instanceof Expr.Or(var terms)) {
      return terms;
    }
    return expr.equals(Expr.FALSE) ? List.of() : List.of(expr);
  }

  private static List<Expr> flatten(List<Expr> terms, Function<Expr, List<Expr>> parts) {
    List<Expr> kept = new ArrayList<>();
    Set<Expr> seen = new HashSet<>();
    for (Expr term : terms) {
      for (Expr part : parts.apply(term)) {
        if (Subqueries.occurIn(part) || seen.add(part) || Exprs.isVolatile(part)) {
          kept.add(part);
        }
      }
    }
    return kept;
  }
}
