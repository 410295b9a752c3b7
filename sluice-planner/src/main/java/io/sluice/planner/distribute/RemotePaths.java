package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/// Keeps a plan free of streams between data nodes. What would need one runs on the coordinator.
final class RemotePaths {
  private final Cluster cluster;
  private final IdentityHashMap<Plan, List<Candidate>> latest = new IdentityHashMap<>();
  private final Set<Plan> accepted = Collections.newSetFromMap(new IdentityHashMap<>());

  RemotePaths(Cluster cluster) {
    this.cluster = cluster;
  }

  /// The node's inputs have been through here already.
  List<Candidate> allowed(Plan node, List<Candidate> candidates) {
    boolean storesRows = node instanceof Plan.Insert;
    List<Candidate> kept =
        Candidate.prune(
            candidates.stream().filter(each -> isAllowed(each.plan(), storesRows)).toList());
    if (kept.isEmpty()) {
      kept = List.of(fromCoordinator(node));
    }
    kept.forEach(each -> accepted.add(each.plan()));
    latest.put(node, kept);
    return kept;
  }

  private boolean isAllowed(Plan plan, boolean storesRows) {
    if (accepted.contains(plan)) {
      return true;
    }
    if (plan instanceof Plan.Stream(_, var senders, var routing)
        && !(routing instanceof Routing.Gather)
        && !(storesRows && senders == Site.COORDINATOR)) {
      return false;
    }
    return plan.inputs().stream().allMatch(input -> isAllowed(input, storesRows));
  }

  private Candidate fromCoordinator(Plan node) {
    List<Candidate> inputs = node.inputs().stream().map(this::gathered).toList();
    Candidate first = inputs.getFirst();
    if (node instanceof Plan.Insert insert) {
      return new Writes(cluster, cluster.orders(), cluster.planning().ids())
          .place(insert, first, cluster.orders().mustKeep(insert));
    }
    return first.under(
        Plans.withInputs(node, inputs.stream().map(Candidate::plan).toList()),
        cluster.bytes(node),
        inputs.stream().skip(1).mapToDouble(Candidate::cost).sum());
  }

  private Candidate gathered(Plan input) {
    return Candidate.cheapest(
        requireNonNull(latest.get(input)).stream().map(cluster::toCoordinator).toList());
  }
}
