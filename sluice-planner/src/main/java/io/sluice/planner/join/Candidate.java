package io.sluice.planner.join;

import io.sluice.plan.JoinKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One way to join a set of relations.
///
/// @param width the `long`s in a row of the columns that are needed after all the joins
/// @param settledCost the work that no later join can lessen
/// @param step null for a single relation
record Candidate(
    long set, double rows, double width, double settledCost, Flow flow, @Nullable Step step) {

  /// The pipeline that puts out the rows, from the scan of one relation through the probes.
  ///
  /// @param source that relation, or -1 if the rows come out of a join's table
  /// @param scannedRows those that pass the key filters so far
  /// @param cost the work that shrinks with them
  record Flow(int source, double scannedRows, double cost) {}

  /// The last join. The near end of each key is the probe's.
  record Step(JoinKind kind, Candidate probe, Candidate build, List<JoinEdges.Key> keys) {}

  double cost() {
    return settledCost + flow.cost();
  }
}
