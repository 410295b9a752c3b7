package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.Tuning;
import io.sluice.planner.Planning;
import io.sluice.planner.distribute.Placement.Whole;
import io.sluice.planner.estimate.Estimator;
import java.util.List;

/// Moves a candidate's rows between nodes, and adds what that costs. Rows that are already where
/// they are wanted get no stream.
record Cluster(Planning planning, Estimator estimator, RowOrders orders) {
  Tuning tuning() {
    return planning.tuning();
  }

  int nodeCount() {
    return tuning().nodeCount();
  }

  /// The operator of the original plan, on the nodes that have its input.
  Candidate above(Plan node, Candidate input, double work) {
    return input.under(Plans.withInputs(node, List.of(input.plan())), bytes(node), work);
  }

  double bytes(Plan node) {
    // Rows without columns are still counted and sent.
    return estimator.rows(node) * Math.max(estimator.rowBytes(node), 1);
  }

  Candidate leaf(Plan node, Placement placement) {
    return new Candidate(
        node, placement, bytes(node), placement instanceof Spread ? evenShare() : 1, 0);
  }

  Candidate toCoordinator(Candidate input) {
    return input.placement().senders() == Site.COORDINATOR
        ? input.at(Whole.COORDINATOR)
        : gather(input, List.of());
  }

  Candidate gather(Candidate input, List<SortKey> mergeKeys) {
    return stream(input, new Routing.Gather(mergeKeys), Whole.COORDINATOR, 1, input.bytes(), 0);
  }

  Candidate toOneNode(Candidate input) {
    boolean isThere = input.placement().isOnEveryNode() || input.placement() == Whole.SINGLE;
    return (isThere ? input : broadcast(input)).at(Whole.SINGLE);
  }

  Candidate toEveryNode(Candidate input) {
    return (input.placement().isOnEveryNode() ? input : broadcast(input)).at(Whole.REPLICATED);
  }

  Candidate broadcast(Candidate input) {
    return stream(input, new Routing.Broadcast(), Whole.REPLICATED, 1, sent(input, 1), 0);
  }

  /// Leaves each row on exactly one of all the data nodes.
  Candidate scatter(Candidate input) {
    if (input.placement() instanceof Spread) {
      return input;
    }
    return stream(input, new Routing.RoundRobin(), Spread.SCATTERED, evenShare(), input.bytes(), 0);
  }

  /// @param estimated the operator of the original plan that describes the keys' values
  Candidate redistribute(Candidate input, List<Column> keys, Plan estimated) {
    if (input.placement() instanceof Spread spread && spread.isHashedOn(keys)) {
      return input;
    }
    double commonest = 1 / Math.max(estimator.groups(estimated, keys), 1);
    if (keys.size() == 1) {
      commonest = Math.max(commonest, estimator.column(estimated, keys.getFirst()).nullFraction());
    }
    double share = commonest + (1 - commonest) * evenShare();
    return stream(
        input,
        new Routing.Redistribute(keys),
        Spread.hashed(keys),
        share,
        sent(input, share),
        input.busiestBytes());
  }

  double evenShare() {
    return 1.0 / nodeCount();
  }

  /// The bytes that cross the busiest link, when a receiver gets the given share of the rows. It
  /// has its own part of spread rows already, while a lone sender sends them all.
  private double sent(Candidate input, double share) {
    return input.bytes() * (input.placement() instanceof Spread ? share * (1 - evenShare()) : 1);
  }

  private static Candidate stream(
      Candidate input,
      Routing routing,
      Placement placement,
      double share,
      double sentBytes,
      double hashedBytes) {
    return new Candidate(
        new Plan.Stream(input.plan(), input.placement().senders(), routing),
        placement,
        input.bytes(),
        share,
        input.cost() + Costs.STREAM_START + Costs.NETWORK * sentBytes + Costs.HASH * hashedBytes);
  }
}
