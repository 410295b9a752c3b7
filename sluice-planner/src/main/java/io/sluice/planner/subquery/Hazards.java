package io.sluice.planner.subquery;

import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.scalar.UnwrapCasts;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Uniqueness;
import java.util.Set;

/// Finds what may raise an error in a subquery, and so must not run for a branch that no row takes.
final class Hazards {
  private static final Set<String> DIVISIONS = Set.of("/", "%", "mod", "div");
  private static final Set<String> TOTAL_FUNCTIONS =
      Set.of("lower", "upper", "length", "extract", "date_part", "||");

  private Hazards() {}

  static boolean occurIn(Plan plan) {
    return Plans.preorder(plan).stream().anyMatch(Hazards::occurAt);
  }

  static boolean occurAt(Plan node) {
    return node instanceof Plan.Expand
        || node instanceof Plan.Recursive
        || node instanceof Plan.Join join
            && join.kind() == JoinKind.SINGLE
            && !Uniqueness.matchesAtMostOnce(join)
        || Nodes.exprs(node).stream().anyMatch(Hazards::occurIn);
  }

  /// Of a possible join key only the likely errors count, since guarding it costs the hash join.
  static boolean occurIn(Expr expr) {
    if (expr instanceof Expr.And(var terms)) {
      return terms.stream().anyMatch(Hazards::occurIn);
    }
    boolean isKey =
        expr instanceof Expr.Compare(var operator, var left, var right)
            && operator == Comparison.EQUAL
            && !Exprs.columns(left).isEmpty()
            && !Exprs.columns(right).isEmpty();
    return Exprs.anyMatch(
        expr,
        part ->
            switch (part) {
              case Expr.Call call ->
                  isKey
                      ? DIVISIONS.contains(call.function().name())
                      : !TOTAL_FUNCTIONS.contains(call.function().name());
              case Expr.Cast cast -> !UnwrapCasts.alwaysFits(cast);
              default -> false;
            });
  }
}
