package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.List;

/// Where a limit is applied.
record LimitPaths(Cluster cluster) {
  List<Candidate> candidates(Plan.Limit limit, List<Candidate> inputs) {
    return inputs.stream().map(input -> limit(limit, input)).toList();
  }

  /// When any rows will do, each data node sends only as many as could be needed. An ordered gather
  /// needs no such help, since it stops when the limit is reached.
  private Candidate limit(Plan.Limit limit, Candidate input) {
    long needed = limit.count() + Math.min(limit.offset(), Plan.UNLIMITED - limit.count());
    double fraction = Math.min((double) needed / cluster.estimator().rows(limit.input()), 1);
    Plan source = input.plan();
    if (input.placement() == Whole.COORDINATOR) {
      if (source instanceof Plan.Limit(var cut, long count, long offset)
          && offset == 0
          && count >= needed) {
        source = cut;
      }
    } else if (input.placement() != Whole.ANYWHERE
        && needed != Plan.UNLIMITED
        && !cluster.orders().mustKeep(limit.input())) {
      source = new Plan.Limit(source, needed, 0);
    }
    return cluster.above(
        limit, cluster.toCoordinator(input.under(source, input.bytes() * fraction, 0)), 0);
  }
}
