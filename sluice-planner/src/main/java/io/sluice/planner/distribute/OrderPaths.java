package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import java.util.List;

/// Where the operators run that need all rows in their order.
record OrderPaths(Cluster cluster) {
  List<Candidate> candidates(Plan.Unary node, List<Candidate> inputs) {
    return inputs.stream()
        .map(input -> cluster.above(node, cluster.toCoordinator(input), 0))
        .toList();
  }
}
