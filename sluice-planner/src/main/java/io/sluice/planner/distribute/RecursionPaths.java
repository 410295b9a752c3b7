package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Recursions;
import io.sluice.plan.Site;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.distribute.Placement.Whole;
import io.sluice.planner.tree.Nodes;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/// Where a recursion runs: on one node, which is sent once what all the rounds read. That is a data
/// node if it reads tables, so that the coordinator stays free.
record RecursionPaths(Cluster cluster, Distributor distributor) {
  Placement ofWorkScan() {
    return Whole.COORDINATOR;
  }

  Candidate recursive(Plan.Recursive node) {
    Set<Plan> invariants = Recursions.invariants(node);
    List<Plan> parts =
        Plans.preorder(node).stream()
            .filter(part -> part == node.seed() || invariants.contains(part))
            .toList();
    IdentityHashMap<Plan, List<Candidate>> choices = new IdentityHashMap<>();
    parts.forEach(part -> choices.put(part, distributor.candidates(part)));
    boolean isOnDataNode =
        cluster.tuning().streams()
            && isShippable(node.step(), invariants)
            && choices.values().stream()
                .anyMatch(
                    each -> Candidate.cheapest(each).placement().senders() != Site.COORDINATOR);
    UnaryOperator<Candidate> move = isOnDataNode ? cluster::toOneNode : cluster::toCoordinator;
    IdentityHashMap<Plan, Candidate> placed = new IdentityHashMap<>();
    choices.forEach(
        (part, each) -> placed.put(part, Candidate.cheapest(each.stream().map(move).toList())));
    return new Candidate(
        rebuilt(node, placed, isOnDataNode ? Site.ONE_NODE : Site.COORDINATOR),
        isOnDataNode ? Whole.SINGLE : Whole.COORDINATOR,
        cluster.bytes(node),
        1,
        parts.stream().mapToDouble(part -> requireNonNull(placed.get(part)).cost()).sum());
  }

  private static boolean isShippable(Plan node, Set<Plan> invariants) {
    return invariants.contains(node)
        || Nodes.exprs(node).stream().allMatch(Intrinsics::isShippable)
            && node.inputs().stream().allMatch(input -> isShippable(input, invariants));
  }

  private static Plan rebuilt(Plan node, IdentityHashMap<Plan, Candidate> placed, Site site) {
    Candidate part = placed.get(node);
    if (part != null) {
      return part.plan();
    }
    Plan rebuilt = Plans.mapInputs(node, input -> rebuilt(input, placed, site));
    return rebuilt
            instanceof Plan.With(int id, var name, var materialization, _, var definition, var body)
        ? new Plan.With(id, name, materialization, site, definition, body)
        : rebuilt;
  }
}
