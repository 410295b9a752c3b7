package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.FileSet;
import io.sluice.planner.Planning;
import io.sluice.planner.distribute.Placement.Whole;
import io.sluice.planner.estimate.Estimator;
import java.util.List;

/// Moves a candidate's rows between nodes, and adds what that costs. Rows that are already where
/// they are wanted get no stream.
final class Cluster {
  private final Planning planning;
  private final Estimator estimator;
  private final RowOrders orders;
  private final Network network;
  private final KeyFilters filters;
  private final WantedKeys wantedKeys;

  Cluster(Plan root, Planning planning) {
    this.planning = planning;
    estimator = new Estimator(root, planning.statistics(), planning.hints());
    orders = new RowOrders(root, tuning().preserveInsertionOrder());
    network = new Network(nodeCount());
    filters = new KeyFilters(root, estimator, tuning());
    wantedKeys = new WantedKeys(root);
  }

  Planning planning() {
    return planning;
  }

  Estimator estimator() {
    return estimator;
  }

  RowOrders orders() {
    return orders;
  }

  WantedKeys wantedKeys() {
    return wantedKeys;
  }

  Tuning tuning() {
    return planning.tuning();
  }

  int nodeCount() {
    return tuning().nodeCount();
  }

  double evenShare() {
    return network.evenShare();
  }

  /// The operator of the original plan, on the nodes that have its input.
  Candidate above(Plan node, Candidate input, double work) {
    return input.under(Plans.withInputs(node, List.of(input.plan())), bytes(node), work);
  }

  /// Those that the joins above the node do not keep from being read.
  double rows(Plan node) {
    return Math.max(1, estimator.rows(node) * filters.passing(node));
  }

  double bytes(Plan node) {
    // Rows without columns are still counted and sent.
    return rows(node) * Math.max(estimator.rowBytes(node), 1);
  }

  Candidate leaf(Plan node, Placement placement) {
    return new Candidate(
        node, placement, bytes(node), placement instanceof Spread ? busiestShare(node) : 1, 0);
  }

  /// Files may have too few pieces to divide evenly.
  double busiestShare(Plan leaf) {
    return leaf instanceof Plan.Scan(FileSet files, _, _, _) && files.isOnDataNodes()
        ? (double) Math.ceilDiv(files.sharedPieces(), nodeCount()) / (double) files.sharedPieces()
        : evenShare();
  }

  Candidate toCoordinator(Candidate input) {
    return input.placement().senders() == Site.COORDINATOR
        ? input.at(Whole.COORDINATOR)
        : gather(input, List.of());
  }

  Candidate gather(Candidate input, List<SortKey> mergeKeys) {
    return stream(input, Move.GATHER, new Routing.Gather(mergeKeys), Whole.COORDINATOR, 1);
  }

  Candidate toOneNode(Candidate input) {
    return input.placement().isOnEveryNode() || input.placement() == Whole.SINGLE
        ? input.at(Whole.SINGLE)
        : stream(input, Move.TO_ONE_NODE, new Routing.Broadcast(), Whole.SINGLE, 1);
  }

  Candidate toEveryNode(Candidate input) {
    return input.placement().isOnEveryNode() ? input.at(Whole.REPLICATED) : broadcast(input);
  }

  Candidate broadcast(Candidate input) {
    return stream(input, Move.BROADCAST, new Routing.Broadcast(), Whole.REPLICATED, 1);
  }

  /// Leaves each row on exactly one of all the data nodes.
  Candidate scatter(Candidate input) {
    return input.placement() instanceof Spread
        ? input
        : stream(input, Move.SCATTER, new Routing.RoundRobin(), Spread.SCATTERED, evenShare());
  }

  /// @param estimated the operator of the original plan that describes the keys' values
  Candidate redistribute(Candidate input, List<Column> keys, Plan estimated) {
    return input.placement() instanceof Spread spread && spread.isHashedOn(keys)
        ? input
        : byKey(input, Move.REDISTRIBUTE, new Routing.Redistribute(keys), estimated);
  }

  /// For rows that every data node has.
  Candidate share(Candidate input, List<Column> keys, Plan estimated) {
    return moved(
        input,
        Move.SHARE,
        new Plan.Share(input.plan(), keys),
        Spread.hashed(keys),
        hashedShare(estimated, keys));
  }

  /// A stream that hashes the columns which the routing reads.
  Candidate byKey(Candidate input, Move move, Routing routing, Plan estimated) {
    List<Column> keys = routing.reads();
    double share =
        routing instanceof Routing.NullsStay
            ? network.hashedShare(estimator.groups(estimated, keys), 0)
            : hashedShare(estimated, keys);
    return stream(input, move, routing, Spread.hashed(keys), share);
  }

  private double hashedShare(Plan estimated, List<Column> keys) {
    return network.hashedShare(
        estimator.groups(estimated, keys),
        keys.size() == 1 ? estimator.column(estimated, keys.getFirst()).nullFraction() : 0);
  }

  private Candidate stream(
      Candidate input, Move move, Routing routing, Placement placement, double share) {
    Plan stream = new Plan.Stream(input.plan(), input.placement().senders(), routing);
    return moved(input, move, stream, placement, share);
  }

  private Candidate moved(
      Candidate input, Move move, Plan plan, Placement placement, double share) {
    double cost = network.cost(move, input.placement(), input.bytes(), input.busiestShare(), share);
    return new Candidate(plan, placement, input.bytes(), share, input.cost() + cost);
  }
}
