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
    if (places.stream().allMatch(place -> place.senders() == Site.COORDINATOR)) {
      return List.of(gathered);
    }
    Candidate onDataNodes;
    if (places.stream().allMatch(Placement::isOnEveryNode)) {
      onDataNodes = appended(best).at(Whole.REPLICATED);
    } else if (places.stream().anyMatch(Spread.class::isInstance)) {
      onDataNodes = moved(branches, this::scatter);
    } else {
      onDataNodes = moved(branches, cluster::toOneNode);
    }
    boolean movesRows =
        onDataNodes.plan().inputs().stream().anyMatch(Plan.Stream.class::isInstance);
    return movesRows ? List.of(onDataNodes, gathered) : List.of(onDataNodes);
  }

  /// Beside a distributed branch, rows that every node has are read once.
  private Candidate scatter(Candidate branch) {
    return Shares.divided(cluster, branch).orElseGet(() -> cluster.scatter(branch));
  }

  private Candidate moved(List<List<Candidate>> branches, UnaryOperator<Candidate> move) {
    return appended(
        branches.stream()
            .map(branch -> Candidate.cheapest(branch.stream().map(move).toList()))
            .toList());
  }

  private double busiestShare(List<Candidate> branches) {
    double bytes = branches.stream().mapToDouble(Candidate::bytes).sum();
    double onBusiest = branches.stream().mapToDouble(Candidate::busiestBytes).sum();
    return bytes > 0 ? onBusiest / bytes : cluster.evenShare();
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
        placement instanceof Spread ? busiestShare(branches) : 1,
        branches.stream().mapToDouble(Candidate::cost).sum());
  }
}
