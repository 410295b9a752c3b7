package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import io.sluice.planner.distribute.Placement.Whole;
import java.util.List;
import java.util.function.UnaryOperator;

/// The sites on which all the branches of one `UNION ALL` can meet.
record UnionPaths(Cluster cluster, Plan.UnionAll union, RowOrders orders) {
  List<Candidate> candidates(List<List<Candidate>> branches) {
    List<Candidate> best = branches.stream().map(Candidate::cheapest).toList();
    List<Placement> places = best.stream().map(Candidate::placement).toList();
    if (places.stream().allMatch(place -> place == Whole.ANYWHERE)) {
      return List.of(appended(best));
    }
    Candidate gathered = moved(branches, cluster::toCoordinator);
    if (places.stream().allMatch(place -> place.senders() == Site.COORDINATOR)
        || orders.mustKeep(union) && !canKeepOrderOnDataNodes(places)) {
      return List.of(gathered);
    }
    Candidate onDataNodes;
    if (places.stream().allMatch(Placement::isOnEveryNode)) {
      onDataNodes = appended(best).at(Whole.REPLICATED);
    } else if (places.stream().anyMatch(Spread.class::isInstance)) {
      onDataNodes = moved(branches, cluster::scatter);
    } else {
      onDataNodes = moved(branches, cluster::toOneNode);
    }
    boolean staysInPlace = places.stream().map(Placement::senders).distinct().count() == 1;
    return staysInPlace ? List.of(onDataNodes) : List.of(onDataNodes, gathered);
  }

  /// On data nodes only the batches of table scans have an order, and they must not move.
  private boolean canKeepOrderOnDataNodes(List<Placement> places) {
    Site first = places.getFirst().senders();
    return places.stream().allMatch(place -> place.senders() == first)
        && union.inputs().stream().allMatch(orders::mustKeep);
  }

  private Candidate moved(List<List<Candidate>> branches, UnaryOperator<Candidate> move) {
    return appended(
        branches.stream()
            .map(branch -> Candidate.cheapest(branch.stream().map(move).toList()))
            .toList());
  }

  private Candidate appended(List<Candidate> branches) {
    Placement placement = branches.getFirst().placement();
    for (int i = 0; i < branches.size(); i++) {
      if (placement instanceof Spread earlier
          && branches.get(i).placement() instanceof Spread branch) {
        Spread renamed = branch.renamed(union.sources().get(i), union.output());
        placement = i == 0 ? renamed : renamed.appendedTo(earlier);
      }
    }
    return new Candidate(
        Plans.withInputs(union, branches.stream().map(Candidate::plan).toList()),
        placement,
        cluster.bytes(union),
        placement instanceof Spread ? cluster.evenShare() : 1,
        branches.stream().mapToDouble(Candidate::cost).sum());
  }
}
