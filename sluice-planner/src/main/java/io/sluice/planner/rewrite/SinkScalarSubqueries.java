package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.Nodes;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Moves an uncorrelated scalar subquery, with the conjuncts that use it, down to the input of a
/// join that they filter.
///
///     Filter(b.x = s, (a JOIN b) SINGLE JOIN s)  =>  a JOIN Filter(b.x = s, b SINGLE JOIN s)
public final class SinkScalarSubqueries {
  private final Plan subquery;
  private final List<Expr> terms;
  private final Set<Column> read;

  private SinkScalarSubqueries(Plan subquery, List<Expr> terms) {
    this.subquery = subquery;
    this.terms = terms;
    read = Exprs.columns(terms);
    subquery.output().forEach(read::remove);
  }

  public static Plan apply(Plan plan) {
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Filter(Plan.Join join, var predicate)
                    && join.kind() == JoinKind.SINGLE
                    && join.residual().equals(Expr.TRUE)
                    && !Exprs.isVolatile(predicate)
                ? sink(node, join, Exprs.conjuncts(predicate))
                : node);
  }

  private static Plan sink(Plan filter, Plan.Join join, List<Expr> terms) {
    SinkScalarSubqueries sinker = new SinkScalarSubqueries(join.right(), terms);
    Plan sunk = sinker.read.isEmpty() ? null : sinker.belowJoin(join.left());
    return sunk == null ? filter : sunk;
  }

  /// Null if there is no join to go below.
  private @Nullable Plan belowJoin(Plan node) {
    if (node instanceof Plan.Filter(var input, var predicate)) {
      Plan sunk = belowJoin(input);
      return sunk == null ? null : new Plan.Filter(sunk, predicate);
    }
    if (!(node instanceof Plan.Join join) || join.kind() == JoinKind.FULL) {
      return null;
    }
    if (join.left().output().containsAll(read)) {
      Plan left = join.kind().keepsLeftOrder() ? belowJoin(join.left()) : into(join.left());
      return left == null ? null : Nodes.rejoin(join, left, join.right(), join.residual());
    }
    return join.kind() == JoinKind.INNER && join.right().output().containsAll(read)
        ? Nodes.rejoin(join, join.left(), into(join.right()), join.residual())
        : null;
  }

  private Plan into(Plan node) {
    Plan sunk = belowJoin(node);
    return sunk != null
        ? sunk
        : Nodes.filter(Nodes.join(JoinKind.SINGLE, node, subquery, Expr.TRUE), terms);
  }
}
