package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.List;

/// The ways to sort rows, and to compute windows.
record SortPaths(Cluster cluster) {

  List<Candidate> candidates(Plan.Sort sort, List<Candidate> inputs) {
    return inputs.stream().map(input -> sort(sort, input)).toList();
  }

  List<Candidate> candidates(Plan.Window window, List<Candidate> inputs) {
    return inputs.stream().map(input -> window(window, input)).toList();
  }

  /// Data nodes sort their own rows and the gather merges them. A top-N is then cut again.
  private Candidate sort(Plan.Sort sort, Candidate input) {
    Candidate sorted = cluster.above(sort, input.once(), Costs.BUILD * input.busiestBytes());
    boolean cutsAgain = sort.limit() != Plan.UNLIMITED && input.placement() instanceof Spread;
    if (sorted.placement() == Whole.COORDINATOR
        || !(cutsAgain || cluster.orders().mustKeep(sort))) {
      return sorted;
    }
    Candidate merged = cluster.gather(sorted, sort.keys());
    return cutsAgain
        ? merged.under(new Plan.Limit(merged.plan(), sort.limit(), 0), merged.bytes(), 0)
        : merged;
  }

  private Candidate window(Plan.Window window, Candidate input) {
    Candidate placed = input.once();
    if (window.partition().isEmpty()) {
      placed = cluster.toCoordinator(input);
    } else if (input.placement() instanceof Spread spread
        && !spread.keepsTogether(window.partition())) {
      placed = cluster.redistribute(input, window.partition(), window.input());
    }
    return cluster.above(window, placed, Costs.BUILD * placed.busiestBytes());
  }
}
