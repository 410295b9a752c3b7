package io.sluice.exec.window;

import io.sluice.exec.sort.TopRowsOfGroups;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.RankBound;
import io.sluice.plan.WindowKeys;
import java.util.List;
import java.util.Optional;

/// Drops rows that cannot meet a [RankBound] before they are collected.
record RankLimit(RankBound bound) {
  /// For the tightest bound that is worth it.
  static Optional<RankLimit> of(Plan.Window node, Expr predicate) {
    return RankBound.of(node, predicate).stream()
        .map(RankLimit::new)
        .filter(each -> each.bound.limit() <= TopRowsOfGroups.maxLimit(each.countsTiesOnce()))
        .findFirst();
  }

  /// Puts a stage before `next` that drops most rows beyond the limit.
  Stage before(
      Stage next, Plan.Window node, List<Column> columns, WorkArea area, TaskContext task) {
    return new TopRowsOfGroups(
        node.partition(),
        bound.countsRows() ? WindowKeys.rowOrder(node) : node.order(),
        (int) bound.limit(),
        countsTiesOnce(),
        columns,
        area.grant(),
        task,
        next);
  }

  private boolean countsTiesOnce() {
    return WindowFunction.of(bound.call()) == WindowFunction.DENSE_RANK;
  }
}
