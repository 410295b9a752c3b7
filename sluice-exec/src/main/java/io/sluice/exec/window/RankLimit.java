package io.sluice.exec.window;

import io.sluice.exec.sort.TopRowsOfGroups;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.WindowCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// A filter's demand that `row_number`, `rank` or `dense_rank` be at most `limit`. The rows that
/// cannot meet it need not be kept.
record RankLimit(WindowFunction function, long limit) {
  /// The tightest one among a predicate's terms. There is none if a call would miss other rows.
  static Optional<RankLimit> of(Plan.Window node, Expr predicate) {
    if (!node.calls().stream().allMatch(call -> WindowFunction.of(call).counts())) {
      return Optional.empty();
    }
    List<RankLimit> limits = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(predicate)) {
      for (WindowCall call : node.calls()) {
        if (term instanceof Expr.Compare(Comparison operator, Expr left, Expr right)) {
          of(call, left, operator, right).ifPresent(limits::add);
          of(call, right, operator.mirrored(), left).ifPresent(limits::add);
        }
      }
    }
    return limits.stream()
        .filter(limit -> limit.isWorthwhile(node))
        .min(Comparator.comparingLong(RankLimit::limit));
  }

  /// Puts a stage before `next` that drops most rows beyond the limit.
  Stage before(Stage next, Plan.Window node, List<Column> columns, TaskContext task) {
    return new TopRowsOfGroups(
        node.partition(),
        function == WindowFunction.ROW_NUMBER ? Arrangement.rowOrder(node) : node.order(),
        (int) limit,
        function == WindowFunction.DENSE_RANK,
        columns,
        task,
        next);
  }

  private static Optional<RankLimit> of(
      WindowCall call, Expr left, Comparison operator, Expr right) {
    if (!left.equals(call.output().ref())
        || !(right instanceof Expr.Literal(_, Long bound))
        || bound < 1) {
      return Optional.empty();
    }
    WindowFunction function = WindowFunction.of(call);
    return switch (operator) {
      case EQUAL, LESS_OR_EQUAL -> Optional.of(new RankLimit(function, bound));
      case LESS -> Optional.of(new RankLimit(function, Math.max(1, bound - 1)));
      default -> Optional.empty();
    };
  }

  /// Without an order, all rows are peers and rank first.
  private boolean isWorthwhile(Plan.Window node) {
    return limit <= TopRowsOfGroups.maxLimit(function == WindowFunction.DENSE_RANK)
        && (function == WindowFunction.ROW_NUMBER || !node.order().isEmpty());
  }
}
