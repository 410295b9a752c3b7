package io.sluice.exec.expr;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.scalar.Casts;
import io.sluice.exec.function.scalar.ScalarFunctions;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.QueryContext;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.function.Intrinsics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A predicate, divided into what a scan applies column by column and what is left for afterwards.
///
/// A conjunct that may raise keeps its place behind all that were written before it, since they may
/// guard it. The others may move ahead.
public record ScanFilters(List<ColumnFilter> pushed, Expr residual) {

  public static ScanFilters split(Expr predicate, Plan.Scan scan, QueryContext query) {
    Map<Column, ColumnRange> ranges = new LinkedHashMap<>();
    List<Expr> safeTests = new ArrayList<>();
    List<Expr> raisingTests = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr conjunct : Exprs.conjuncts(predicate)) {
      if (Exprs.columns(conjunct).size() != 1 || Exprs.isVolatile(conjunct)) {
        residual.add(conjunct);
        continue;
      }
      ColumnRange range = ColumnRange.of(conjunct, query);
      if (range != null) {
        ranges.merge(range.column(), range, ColumnRange::intersect);
      }
      if (range == null && Exprs.anyMatch(conjunct, ScanFilters::mayRaise)) {
        (residual.isEmpty() ? raisingTests : residual).add(conjunct);
      } else if (range == null || !range.isExact()) {
        safeTests.add(conjunct);
      }
    }
    List<ColumnFilter> pushed = new ArrayList<>();
    for (ColumnRange range : ranges.values()) {
      if (range.isEmpty()) {
        return new ScanFilters(List.of(), Expr.FALSE);
      }
      pushed.add(new ColumnFilter.Range(ordinal(range.column(), scan), range.min(), range.max()));
    }
    safeTests.sort(Comparator.comparingInt(ScanFilters::cost));
    safeTests.forEach(
        conjunct -> pushed.add(test(conjunct, ColumnFilter.Test.Kind.TOTAL, scan, query)));
    raisingTests.forEach(
        conjunct -> pushed.add(test(conjunct, ColumnFilter.Test.Kind.RAISING, scan, query)));
    return new ScanFilters(pushed, Exprs.and(residual));
  }

  private static ColumnFilter test(
      Expr conjunct, ColumnFilter.Test.Kind kind, Plan.Scan scan, QueryContext query) {
    List<Column> column = List.copyOf(Exprs.columns(conjunct));
    CompiledExpr compiled = CompiledExpr.compile(conjunct, column, query);
    return new ColumnFilter.Test(
        ordinal(column.getFirst(), scan),
        task -> {
          Evaluator evaluator = compiled.newEvaluator(task);
          return (values, rowCount, selected) ->
              evaluator.select(new Chunk(new Vector[] {values}, rowCount), selected);
        },
        kind);
  }

  private static int ordinal(Column column, Plan.Scan scan) {
    return scan.ordinals().get(scan.output().indexOf(column));
  }

  private static boolean mayRaise(Expr part) {
    return part instanceof Expr.Call call
            && !Intrinsics.isOnCoordinator(call)
            && (Intrinsics.isForeign(call) || ScalarFunctions.mayRaise(call))
        || part instanceof Expr.Cast cast && !Casts.isLossless(cast.input().type(), cast.type());
  }

  /// Ranks plain comparisons before calls, lanes before text, and equality before the rest.
  private static int cost(Expr conjunct) {
    boolean calls = Exprs.anyMatch(conjunct, Expr.Call.class::isInstance);
    boolean readsText = Exprs.anyMatch(conjunct, part -> part.type().lanes() == 0);
    boolean isSelective =
        conjunct instanceof Expr.InList
            || conjunct instanceof Expr.Compare compare && compare.operator() == Comparison.EQUAL;
    return (calls ? 4 : 0) + (readsText ? 2 : 0) + (isSelective ? 0 : 1);
  }
}
