package io.sluice.planner.distribute;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.RankBound;
import io.sluice.plan.Tuning;
import io.sluice.plan.WindowCall;
import io.sluice.plan.WindowKeys;
import io.sluice.plan.function.Intrinsics;
import java.util.List;

/// Lets each node drop rows before they move to a window, when a filter above it keeps only the
/// first ranks. A row's rank among its node's rows is no greater than its rank among all.
///
/// @param window of the original plan
/// @param predicate of the filter right above it, or TRUE
record RankCut(Cluster cluster, Plan.Window window, Expr predicate) {
  /// Each node's first rows, or all of them if too few would go.
  record Kept(Candidate candidate, double rows) {}

  /// @param node the window over the input's plan, without constants
  Kept apply(Plan.Window node, Candidate input) {
    double rows = cluster.estimator().rows(window);
    List<RankBound> bounds = RankBound.of(node, predicate);
    boolean isGlobal = node.partition().isEmpty();
    if (bounds.isEmpty()
        || !Intrinsics.isShippable(predicate)
        || isGlobal && WindowKeys.rowOrder(node).isEmpty()) {
      return new Kept(input, rows);
    }
    RankBound bound = bounds.getFirst();
    double partitions = isGlobal ? 1 : cluster.estimator().groups(window.input(), node.partition());
    double keptRows = partitions * (double) bound.limit() * cluster.nodeCount();
    // A few first rows cost little to find, and guard against an estimate that is far too low.
    boolean isCheap = isGlobal && bound.limit() <= Chunk.MAX_ROWS;
    if (keptRows > rows / 2 && !isCheap && !mayHaveHotPartition(node, rows)) {
      return new Kept(input, rows);
    }
    Plan cut =
        isGlobal && bound.countsRows()
            ? new Plan.Sort(input.plan(), WindowKeys.rowOrder(node), bound.limit())
            : firstRanks(node, bound);
    double fraction = Math.min(1, keptRows / Math.max(rows, 1));
    double work = (Costs.PROBE + Costs.BUILD * fraction) * input.busiestBytes();
    return new Kept(input.under(cut, input.bytes() * fraction, work), rows * fraction);
  }

  private boolean mayHaveHotPartition(Plan.Window node, double rows) {
    Tuning tuning = cluster.tuning();
    return tuning.skew() != Tuning.SkewOption.OFF
        && rows >= (double) tuning.streamMinRows()
        && !node.partition().isEmpty()
        && node.partition().stream()
            .allMatch(
                key ->
                    KeyOrigin.of(window.input(), key, cluster.planning().statistics())
                        .isSuspect(cluster.nodeCount()));
  }

  private Plan firstRanks(Plan.Window node, RankBound bound) {
    WindowCall call = bound.call();
    Column rank = cluster.planning().ids().newColumn(call.function().name(), SqlType.BIGINT);
    WindowCall own =
        new WindowCall(rank, call.function(), List.of(), null, Frame.DEFAULT, call.position());
    return new Plan.Filter(
        new Plan.Window(
            node.input(), node.partition(), node.order(), node.sequence(), List.of(own)),
        new Expr.Compare(
            Comparison.LESS_OR_EQUAL, rank.ref(), new Expr.Literal(SqlType.BIGINT, bound.limit())));
  }
}
