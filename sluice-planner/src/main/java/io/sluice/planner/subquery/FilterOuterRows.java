package io.sluice.planner.subquery;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Moves conditions below the laterals and subqueries that do not feed them. Afterwards it would be
/// too late: the outer rows are then a CTE, all of whose values the subquery is computed for.
public final class FilterOuterRows {
  private FilterOuterRows() {}

  public static Plan apply(Plan plan) {
    return Subqueries.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Filter(var input, var predicate) && hasDependent(input)
                ? push(Exprs.conjuncts(predicate), input)
                : node);
  }

  private static Plan push(List<Expr> conjuncts, Plan node) {
    if (conjuncts.isEmpty() || !hasDependent(node)) {
      return Nodes.filter(node, conjuncts);
    }
    List<Expr> staying = new ArrayList<>(conjuncts);
    List<Plan> inputs = new ArrayList<>(node.inputs());
    for (int i = 0; i < openInputs(node); i++) {
      Set<Column> available = new HashSet<>(inputs.get(i).output());
      List<Expr> moved = staying.stream().filter(term -> mayMove(term, available)).toList();
      staying.removeAll(moved);
      inputs.set(i, push(moved, inputs.get(i)));
    }
    return Nodes.filter(Plans.withInputs(node, List.copyOf(inputs)), staying);
  }

  private static boolean mayMove(Expr term, Set<Column> available) {
    return !Subqueries.occurIn(term)
        && !Exprs.isVolatile(term)
        && available.containsAll(Exprs.columns(term));
  }

  /// How many of the node's first inputs a condition on their columns may move into.
  private static int openInputs(Plan node) {
    if (Nodes.exprs(node).stream().anyMatch(Exprs::isVolatile)) {
      return 0;
    }
    return switch (node) {
      case Plan.Join join ->
          join.kind() == JoinKind.INNER ? 2 : join.kind() == JoinKind.LEFT ? 1 : 0;
      case Plan.Project _, Plan.Expand _ -> 1;
      // It may be what keeps a later condition from failing, unless it has only subqueries.
      case Plan.Filter filter ->
          Exprs.conjuncts(filter.predicate()).stream().allMatch(Subqueries::occurIn) ? 1 : 0;
      default -> 0;
    };
  }

  private static boolean hasDependent(Plan node) {
    return Nodes.exprs(node).stream().anyMatch(Subqueries::occurIn)
        || node instanceof Plan.Join join && Laterals.isLateral(join)
        || node.inputs().stream().limit(openInputs(node)).anyMatch(FilterOuterRows::hasDependent);
  }
}
