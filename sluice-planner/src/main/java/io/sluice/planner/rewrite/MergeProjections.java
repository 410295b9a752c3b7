package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.function.Placeholders;
import io.sluice.plan.function.SequenceCalls;
import io.sluice.planner.tree.Nodes;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/// Makes one projection of two, unless that would compute something twice. One that calls sequences
/// stays by itself, since the number and order of its calls can be seen.
public final class MergeProjections {
  private MergeProjections() {}

  public static Plan apply(Plan plan) {
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Project(Plan.Project lower, _)
                ? merge((Plan.Project) node, lower)
                : node);
  }

  private static Plan merge(Plan.Project upper, Plan.Project lower) {
    if (!SequenceCalls.in(lower).isEmpty() || !SequenceCalls.in(upper).isEmpty()) {
      return upper;
    }
    Map<Column, Expr> definitions = Nodes.definitions(lower);
    Set<Column> seen = new HashSet<>();
    Predicate<Expr> repeatsWork =
        part ->
            part instanceof Expr.ColumnRef(var column)
                && !isFree(definitions.getOrDefault(column, part))
                && !seen.add(column);
    if (Nodes.exprs(upper).stream().anyMatch(value -> Exprs.anyMatch(value, repeatsWork))) {
      return upper;
    }
    return Nodes.mapExprs(
        new Plan.Project(lower.input(), upper.assignments()),
        value -> Exprs.substitute(value, definitions));
  }

  private static boolean isFree(Expr value) {
    return value instanceof Expr.ColumnRef || Placeholders.isOrWillBeLiteral(value);
  }
}
