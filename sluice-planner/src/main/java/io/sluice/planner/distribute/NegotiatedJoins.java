package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import java.util.List;

/// Joins whose streams the data nodes settle while the query runs.
///
/// @param keepsOrder whether the left rows must stay in their order
record NegotiatedJoins(Cluster cluster, Plan.Join join, boolean keepsOrder, JoinPaths paths) {
  /// What to use for a path.
  ///
  /// @param plain the join with the path's streams as planned
  List<Candidate> candidates(JoinPath path, Candidate plain) {
    return List.of(plain);
  }
}
