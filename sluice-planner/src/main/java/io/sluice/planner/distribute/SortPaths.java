package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// The ways to sort rows.
///
///     merged   Gather[merge](Sort(x))      for the coordinator
///     ranged   Sort(Range(x))              stays on the data nodes, node after node
///     top-N    Limit(Gather[merge](TopN(x))), or TopN(Broadcast[dn1](TopN(x)))
record SortPaths(Cluster cluster) {
  /// Holding rows, and finding their ranges.
  private static final double RANGING = 2 * Costs.HASH;

  List<Candidate> candidates(Plan.Sort sort, List<Candidate> inputs) {
    return inputs.stream().flatMap(input -> candidates(sort, input).stream()).toList();
  }

  /// Whether so many rows are worth the time that the nodes take to agree on ranges.
  boolean areWorthRanges(double rows) {
    return cluster.tuning().streams() && rows >= (double) cluster.tuning().streamMinRows();
  }

  Candidate ranged(Candidate input, List<SortKey> keys) {
    double sent = input.busiestBytes() * (input.placement() instanceof Spread ? 1 - share() : 1);
    return new Candidate(
        new Plan.Stream(input.plan(), input.placement().senders(), new Routing.Range(keys)),
        Spread.SCATTERED,
        input.bytes(),
        share(),
        input.cost()
            + 2 * Costs.STREAM_START
            + Costs.NETWORK * sent
            + RANGING * input.busiestBytes());
  }

  private List<Candidate> candidates(Plan.Sort sort, Candidate input) {
    boolean keepsOrder = cluster.orders().mustKeep(sort);
    boolean isCut = sort.limit() != Plan.UNLIMITED;
    if (keepsOrder && !isCut && comesSorted(input.plan(), sort.keys())) {
      return List.of(input);
    }
    Candidate sorted = sorted(sort, input.once());
    List<Candidate> candidates = new ArrayList<>();
    if (!(sorted.placement() instanceof Spread)) {
      candidates.add(sorted);
    } else if (isCut) {
      candidates.add(sorted(sort, cluster.toOneNode(sorted)));
      if (keepsOrder) {
        Candidate merged = cluster.gather(sorted, sort.keys());
        candidates.add(
            merged.under(new Plan.Limit(merged.plan(), sort.limit(), 0), merged.bytes(), 0));
      }
    } else {
      candidates.add(keepsOrder ? cluster.gather(sorted, sort.keys()) : sorted);
    }
    if (keepsOrder && !isCut && areWorthRanges(cluster.estimator().rows(sort))) {
      candidates.add(sorted(sort, ranged(input, sort.keys())));
    }
    return candidates;
  }

  /// Whether a window without a partition has left the rows in this order already.
  private static boolean comesSorted(Plan node, List<SortKey> keys) {
    return switch (node) {
      case Plan.Filter filter -> comesSorted(filter.input(), keys);
      case Plan.Project project ->
          keys.stream()
                  .allMatch(
                      key -> project.assignments().contains(Plan.Assignment.identity(key.column())))
              && comesSorted(project.input(), keys);
      case Plan.Window window ->
          window.partition().isEmpty() && Collections.indexOfSubList(window.order(), keys) == 0;
      default -> false;
    };
  }

  private Candidate sorted(Plan.Sort sort, Candidate input) {
    return cluster.above(sort, input, Costs.BUILD * input.busiestBytes());
  }

  private double share() {
    return cluster.evenShare();
  }
}
