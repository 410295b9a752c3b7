package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/// One way to compute an operator's rows.
///
/// @param bytes the size of all its rows, counted once
/// @param busiestShare the fraction of them on the node that has most
/// @param cost the time of the busiest node, with that of the inputs, in the units of [Costs]
record Candidate(Plan plan, Placement placement, double bytes, double busiestShare, double cost) {
  private static final int MAX_KEPT = 6;
  private static final Comparator<Candidate> BY_COST = Comparator.comparingDouble(Candidate::cost);

  static Candidate cheapest(List<Candidate> candidates) {
    return Collections.min(candidates, BY_COST);
  }

  /// The cheapest for each placement, and only the cheapest few of those, cheapest first.
  static List<Candidate> prune(List<Candidate> candidates) {
    Set<Placement> seen = new HashSet<>();
    List<Candidate> kept = new ArrayList<>();
    for (Candidate candidate : candidates.stream().sorted(BY_COST).toList()) {
      if (kept.size() < MAX_KEPT && seen.add(candidate.placement)) {
        kept.add(candidate);
      }
    }
    return kept;
  }

  double busiestBytes() {
    return bytes * busiestShare;
  }

  /// An operator above this one, on the same nodes.
  Candidate under(Plan parent, double parentBytes, double work) {
    return new Candidate(parent, placement, parentBytes, busiestShare, cost + work);
  }

  Candidate at(Placement other) {
    return new Candidate(plan, other, bytes, busiestShare, cost);
  }

  Candidate once() {
    return at(placement.once());
  }

  /// Changes what is known of the hash key, if the rows are spread.
  Candidate mapSpread(UnaryOperator<Spread> mapper) {
    return placement instanceof Spread spread ? at(mapper.apply(spread)) : this;
  }
}
