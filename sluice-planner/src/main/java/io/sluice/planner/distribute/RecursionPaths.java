package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Recursions;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.List;
import java.util.Set;

/// Where a recursion runs.
record RecursionPaths(Cluster cluster, Distributor distributor) {
  Placement ofWorkScan() {
    return Whole.COORDINATOR;
  }

  /// The rounds run on the coordinator, which gathers once what they all read.
  Candidate recursive(Plan.Recursive node) {
    Candidate seed = distributor.onCoordinator(node.seed());
    Plan step = gatherInto(node.step(), Recursions.invariants(node));
    return seed.under(Plans.withInputs(node, List.of(seed.plan(), step)), cluster.bytes(node), 0);
  }

  private Plan gatherInto(Plan node, Set<Plan> invariants) {
    return invariants.contains(node)
        ? distributor.onCoordinator(node).plan()
        : Plans.mapInputs(node, input -> gatherInto(input, invariants));
  }
}
