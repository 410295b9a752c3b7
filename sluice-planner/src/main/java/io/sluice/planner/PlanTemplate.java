package io.sluice.planner;

import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Placeholders;
import io.sluice.planner.scalar.Simplifier;
import io.sluice.planner.tree.Nodes;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/// An optimized plan with placeholders, which values fill to give a plan that is ready to be
/// placed. Thread-safe.
public final class PlanTemplate {
  private final Plan plan;
  private final Set<Plan> withPlaceholders = Collections.newSetFromMap(new IdentityHashMap<>());

  public PlanTemplate(Plan optimized) {
    plan = optimized;
    for (Plan node : Plans.preorder(plan)) {
      if (Nodes.exprs(node).stream().anyMatch(Placeholders::occurIn)) {
        withPlaceholders.add(node);
      }
    }
  }

  /// Whether estimates have shaped it.
  public boolean dependsOnEstimates() {
    return Plans.preorder(plan).stream().anyMatch(node -> node.inputs().size() > 1);
  }

  /// Whether other values would have had the same estimates, where those matter.
  public boolean suitsAllValues() {
    return !dependsOnEstimates()
        || withPlaceholders.stream()
            .filter(PlanTemplate::hasCondition)
            .allMatch(node -> isEvenlySelective(Nodes.exprs(node).getFirst()));
  }

  /// @param values by slot
  public Plan fill(List<Expr.Literal> values, FunctionCatalog functions) {
    return withPlaceholders.isEmpty() ? plan : fill(plan, values, new Simplifier(functions));
  }

  private Plan fill(Plan node, List<Expr.Literal> values, Simplifier simplifier) {
    Plan filled = Plans.mapInputs(node, input -> fill(input, values, simplifier));
    if (!withPlaceholders.contains(node)) {
      return filled;
    }
    UnaryOperator<Expr> simplify = hasCondition(node) ? simplifier::predicate : simplifier::value;
    return Nodes.mapExprs(
        filled,
        expr ->
            Placeholders.occurIn(expr) ? simplify.apply(Placeholders.fill(expr, values)) : expr);
  }

  private static boolean hasCondition(Plan node) {
    return node instanceof Plan.Filter || node instanceof Plan.Join;
  }

  /// A range's share of the rows depends on its bounds, and a test that reads no column passes all
  /// rows or none.
  private static boolean isEvenlySelective(Expr condition) {
    if (!Placeholders.occurIn(condition)) {
      return true;
    }
    return switch (condition) {
      case Expr.And _, Expr.Or _, Expr.Not _ ->
          Exprs.children(condition).stream().allMatch(PlanTemplate::isEvenlySelective);
      case Expr.Compare compare
          when !List.of(
                  Comparison.EQUAL,
                  Comparison.NOT_EQUAL,
                  Comparison.DISTINCT,
                  Comparison.NOT_DISTINCT)
              .contains(compare.operator()) ->
          false;
      case Expr.Compare _, Expr.InList _, Expr.Call _ ->
          !Exprs.columns(condition).isEmpty()
              && !Exprs.anyMatch(
                  condition, part -> part instanceof Expr.Case || part instanceof Expr.Coalesce);
      default -> false;
    };
  }
}
