package io.sluice.planner.tree;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.HashSet;
import java.util.Set;

/// Proves, from a plan's shape alone, that its rows cannot repeat.
public final class Uniqueness {
  private Uniqueness() {}

  /// Whether no left row can match two right rows.
  public static boolean matchesAtMostOnce(Plan.Join join) {
    Set<Column> right = new HashSet<>(join.right().output());
    Set<Column> fixed = new HashSet<>(Nodes.map(join.keys(), Plan.JoinKey::right));
    for (Expr term : Exprs.conjuncts(join.residual())) {
      if (Equality.across(term, right::contains)
          instanceof Equality(Expr.ColumnRef(var column), _, _)) {
        fixed.add(column);
      }
    }
    return isUnique(join.right(), fixed);
  }

  public static boolean hasAtMostOneRow(Plan plan) {
    return isUnique(plan, Set.of());
  }

  /// Whether no two rows agree in all the columns. Those that the plan lacks do not count.
  private static boolean isUnique(Plan plan, Set<Column> columns) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size() <= 1;
      case Plan.Series series -> columns.contains(series.column());
      case Plan.Aggregate aggregate -> columns.containsAll(aggregate.keys());
      case Plan.Limit limit -> limit.count() <= 1 || isUnique(limit.input(), columns);
      case Plan.Sort sort -> sort.limit() <= 1 || isUnique(sort.input(), columns);
      case Plan.RowNumber(var input, var number) ->
          columns.contains(number) || isUnique(input, columns);
      case Plan.Window window -> isUnique(window.input(), columns);
      case Plan.Filter filter -> isUnique(filter.input(), columns);
      case Plan.Project project -> isUnique(project.input(), columns);
      case Plan.With with -> isUnique(with.body(), columns);
      case Plan.Join join ->
          (join.kind() == JoinKind.SINGLE || !join.kind().outputsRight())
              && isUnique(join.left(), columns);
      default -> false;
    };
  }
}
