package io.sluice.planner.join;

import io.sluice.plan.JoinKind;
import io.sluice.planner.distribute.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One way to join a set of relations. Costs are those of the busiest node.
///
/// @param width the `long`s in a row of the columns that are needed after all the joins
/// @param settledCost the work that no later join can lessen
/// @param defied the hints that it does not obey, as [JoinHints] numbers them
/// @param step null for a single relation
record Candidate(
    long set,
    double rows,
    double width,
    double settledCost,
    Flow flow,
    Location location,
    long defied,
    @Nullable Step step) {
  /// The pipeline that puts out the rows, from the scan of one relation through the probes.
  ///
  /// @param source that relation, or -1 if the rows come out of a join's table
  /// @param scannedRows those that pass the key filters so far
  /// @param cost the work that shrinks with them
  record Flow(int source, double scannedRows, double cost) {}

  /// @param share the fraction of the rows on the node that has most
  /// @param worth the most that later operators can save by finding the rows there
  record Location(Placement placement, double share, double worth) {
    static final Location ONE_NODE = new Location(Placement.Whole.COORDINATOR, 1, 0);
  }

  /// The last join. The near end of each key is the probe's.
  record Step(JoinKind kind, Candidate probe, Candidate build, List<JoinEdges.Key> keys) {}

  double cost() {
    return settledCost + flow.cost();
  }
}
