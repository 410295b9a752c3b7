package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// Where a limit is applied.
record LimitPaths(Cluster cluster) {
  /// Rows that go on to the data nodes are cut on one of them, and a result on the coordinator.
  List<Candidate> candidates(Plan.Limit limit, List<Candidate> inputs) {
    List<Candidate> candidates = new ArrayList<>();
    for (Candidate input : inputs) {
      if (input.placement() instanceof Spread) {
        Candidate cut = cutOnEachNode(limit, input);
        candidates.add(cluster.above(limit, cluster.toOneNode(cut), 0));
        candidates.add(cluster.above(limit, cluster.toCoordinator(cut), 0));
      } else {
        candidates.add(cluster.above(limit, withoutLooserCut(limit, input.once()), 0));
      }
    }
    return candidates;
  }

  /// Each data node sends only as many rows as could be needed.
  private Candidate cutOnEachNode(Plan.Limit limit, Candidate input) {
    long needed = needed(limit);
    if (needed == Plan.UNLIMITED) {
      return input;
    }
    double kept = (double) needed * cluster.nodeCount() / cluster.estimator().rows(limit.input());
    Plan cut = new Plan.Limit(input.plan(), needed, 0);
    return input.under(cut, input.bytes() * Math.min(kept, 1), 0);
  }

  /// A top-N that was merged from all nodes comes with a limit of its own.
  private static Candidate withoutLooserCut(Plan.Limit limit, Candidate input) {
    return input.plan() instanceof Plan.Limit(var rows, long count, long offset)
            && offset == 0
            && count >= needed(limit)
        ? input.under(rows, input.bytes(), 0)
        : input;
  }

  private static long needed(Plan.Limit limit) {
    return limit.count() + Math.min(limit.offset(), Plan.UNLIMITED - limit.count());
  }
}
