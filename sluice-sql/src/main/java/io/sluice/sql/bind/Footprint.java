package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.syntax.Nesting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What an expression holds, with the plans of its subqueries. Measuring one that is too deep
/// raises 54001.
final class Footprint {
  private static final long MAX_SIZE = Integer.MAX_VALUE;

  /// The nodes that it has once the planner has written out the projections in its subqueries.
  final long size;

  boolean isVolatile;
  boolean hasSubquery;
  boolean hasLet;

  private final Nesting nesting;
  private final int offset;
  private final Map<Column, Integer> reads = new HashMap<>();
  private final Map<Column, Long> definitionSizes = new HashMap<>();

  Footprint(Expr expr, Nesting nesting, int offset) {
    this.nesting = nesting;
    this.offset = offset;
    size = measure(expr);
  }

  int reads(Column column) {
    return reads.getOrDefault(column, 0);
  }

  /// Whether copies of it cost nothing but their size.
  boolean mayBeCopied() {
    return !isVolatile && !hasSubquery;
  }

  private long measure(Expr expr) {
    if (expr instanceof Expr.ColumnRef(Column column)) {
      reads.merge(column, 1, Integer::sum);
      return definitionSizes.getOrDefault(column, 1L);
    }
    nesting.enter(1, offset);
    long total = 1;
    isVolatile |= expr instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE;
    hasLet |= Intrinsics.isLet(expr);
    if (expr instanceof Expr.Subquery subquery) {
      hasSubquery = true;
      total += measure(subquery.query());
    }
    for (Expr child : Exprs.children(expr)) {
      total += measure(child);
    }
    nesting.leave(1);
    return Math.min(total, MAX_SIZE);
  }

  private long measure(Plan node) {
    nesting.enter(1, offset);
    long total = 1;
    for (Plan input : node.inputs()) {
      total += measure(input);
    }
    List<Expr> exprs = new ArrayList<>();
    switch (node) {
      case Plan.Values values -> values.rows().forEach(exprs::addAll);
      case Plan.Filter filter -> exprs.add(filter.predicate());
      case Plan.Join join -> exprs.add(join.residual());
      case Plan.Project project -> {
        for (Plan.Assignment assignment : project.assignments()) {
          long own = measure(assignment.value());
          definitionSizes.put(assignment.column(), own);
          total += own;
        }
      }
      default -> {}
    }
    for (Expr expr : exprs) {
      total += measure(expr);
    }
    nesting.leave(1);
    return Math.min(total, MAX_SIZE);
  }
}
