package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.scalar.Strictness;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Finds the left joins of which only the padded rows are wanted.
///
///     Filter(b.k IS NULL, a LEFT JOIN b ON a.k = b.k)  =>  a ANTI JOIN b
///
/// The tested column must be one that no matching row can have NULL.
public final class FormAntiJoins {
  private FormAntiJoins() {}

  public static Plan apply(Plan plan, Ids ids) {
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Filter filter
                    && filter.input() instanceof Plan.Join join
                    && join.kind() == JoinKind.LEFT
                ? rewrite(filter, join, ids)
                : node);
  }

  private static Plan rewrite(Plan.Filter filter, Plan.Join join, Ids ids) {
    List<Column> padded = join.right().output();
    Set<Column> setInMatches = Strictness.rejected(join.residual());
    setInMatches.retainAll(padded);
    List<Expr> rest = new ArrayList<>(Exprs.conjuncts(filter.predicate()));
    if (!rest.removeAll(Nodes.map(setInMatches, column -> new Expr.IsNull(column.ref())))) {
      return filter;
    }
    // The right columns go on as NULLs, so the input that is only searched takes new ones.
    Renaming searched = Renaming.fresh(join.right(), ids);
    Plan anti =
        Nodes.join(
            JoinKind.ANTI,
            join.left(),
            searched.apply(join.right()),
            searched.apply(join.residual()));
    List<Plan.Assignment> nulls =
        Nodes.map(
            padded, column -> new Plan.Assignment(column, new Expr.Literal(column.type(), null)));
    return Nodes.filter(Nodes.extend(anti, nulls), rest);
  }
}
