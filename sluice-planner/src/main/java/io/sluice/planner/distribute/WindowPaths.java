package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import java.util.List;

/// The ways to compute windows.
record WindowPaths(Cluster cluster, Plan root) {
  List<Candidate> candidates(Plan.Window window, List<Candidate> inputs) {
    return new SortPaths(cluster).candidates(window, inputs);
  }
}
