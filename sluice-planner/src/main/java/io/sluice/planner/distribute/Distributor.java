package io.sluice.planner.distribute;

import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.Planning;
import io.sluice.planner.distribute.Placement.Whole;
import io.sluice.planner.scalar.BooleanLogic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Adds streams to a plan and gives each CTE its site.
///
/// Rows whose order must be kept stay on the data nodes only while they are in the batches of a
/// table scan, since only those are numbered alike on all nodes. They leave by a gather, or by the
/// stream that feeds a write.
public final class Distributor {
  private final Cluster cluster;
  private final CtePaths ctes;
  private final RecursionPaths recursions;
  private final WindowPaths windows;
  private final DeletePaths deletes;
  private final RemotePaths remote;

  private Distributor(Plan root, Planning planning) {
    cluster = new Cluster(root, planning);
    ctes = new CtePaths(cluster, this, root);
    recursions = new RecursionPaths(cluster, this);
    windows = new WindowPaths(cluster, root);
    deletes = new DeletePaths(cluster, root);
    remote = new RemotePaths(cluster);
  }

  /// For at least two nodes.
  public static Plan distribute(Plan optimized, Planning planning) {
    if (!needsDataNodes(optimized)) {
      return optimized;
    }
    Distributor distributor = new Distributor(optimized, planning);
    return optimized instanceof Plan.Write
        ? Candidate.cheapest(distributor.candidates(optimized)).plan()
        : distributor.onCoordinator(optimized).plan();
  }

  static boolean needsDataNodes(Plan optimized) {
    return Plans.preorder(optimized).stream().anyMatch(Distributor::touchesDataNodes);
  }

  private static boolean touchesDataNodes(Plan node) {
    return node instanceof Plan.Insert
        || node instanceof Plan.Scan scan && scan.relation().isOnDataNodes();
  }

  /// The cheapest ways to compute the node's rows, one for each useful placement.
  List<Candidate> candidates(Plan node) {
    List<Candidate> paths = paths(node);
    return cluster.tuning().streams() ? Candidate.prune(paths) : remote.allowed(node, paths);
  }

  private List<Candidate> paths(Plan node) {
    RowOrders orders = cluster.orders();
    return switch (node) {
      case Plan.CteScan scan -> List.of(ctes.scan(scan));
      case Plan.Leaf leaf -> List.of(cluster.leaf(leaf, placementOf(leaf)));
      case Plan.Filter filter -> each(filter.input(), input -> filter(filter, input));
      case Plan.Project project -> each(project.input(), input -> project(project, input));
      case Plan.Join join ->
          new JoinPaths(cluster, join, orders.mustKeep(join))
              .candidates(candidates(join.left()), candidates(join.right()));
      case Plan.Aggregate aggregate ->
          new AggregateShapes(cluster).candidates(aggregate, candidates(aggregate.input()));
      case Plan.Sort sort -> new SortPaths(cluster).candidates(sort, candidates(sort.input()));
      case Plan.Window window -> windows.candidates(window, candidates(window.input()));
      case Plan.Limit limit -> new LimitPaths(cluster).candidates(limit, candidates(limit.input()));
      case Plan.UnionAll union ->
          new UnionPaths(cluster, union, orders)
              .candidates(union.inputs().stream().map(this::candidates).toList());
      case Plan.With with -> ctes.with(with);
      case Plan.Expand expand -> each(expand.input(), input -> cluster.above(expand, input, 0));
      case Plan.Recursive recursive -> List.of(recursions.recursive(recursive));
      case Plan.Insert insert ->
          each(
              insert.input(),
              input ->
                  new Writes(cluster, orders, cluster.planning().ids())
                      .place(insert, input, orders.mustKeep(insert)));
      case Plan.RowNumber numbered ->
          new OrderPaths(cluster).candidates(numbered, candidates(numbered.input()));
      case Plan.Export export ->
          new OrderPaths(cluster).candidates(export, candidates(export.input()));
      case Plan.Delete delete -> deletes.candidates(delete, candidates(delete.input()));
      case Plan.Output output -> List.of(cluster.above(output, onCoordinator(output.input()), 0));
      case Plan.GroupingSets _ -> throw new IllegalArgumentException("the plan is not optimized");
      case Plan.Stream _, Plan.Share _ ->
          throw new IllegalArgumentException("the plan has streams already");
    };
  }

  List<Candidate> each(Plan input, UnaryOperator<Candidate> place) {
    return candidates(input).stream().map(place).toList();
  }

  Candidate onCoordinator(Plan node) {
    return Candidate.cheapest(each(node, cluster::toCoordinator));
  }

  private Placement placementOf(Plan.Leaf leaf) {
    return switch (leaf) {
      case Plan.Scan scan -> Placement.of(scan);
      case Plan.WorkScan _ -> recursions.ofWorkScan();
      case Plan.Series _ -> Whole.ANYWHERE;
      case Plan.Values values ->
          values.rows().stream()
                  .flatMap(List::stream)
                  .anyMatch(cell -> Exprs.isVolatile(cell) || !Intrinsics.isShippable(cell))
              ? Whole.COORDINATOR
              : Whole.ANYWHERE;
      case Plan.CteScan scan -> ctes.scan(scan).placement();
    };
  }

  private Candidate filter(Plan.Filter filter, Candidate input) {
    if (!Intrinsics.isShippable(filter.predicate())) {
      return filterOnCoordinator(filter, input);
    }
    return cluster.above(filter, Exprs.isVolatile(filter.predicate()) ? input.once() : input, 0);
  }

  /// Data nodes still apply the terms that come first, and those that need no guard.
  private Candidate filterOnCoordinator(Plan.Filter filter, Candidate input) {
    List<Expr> shipped = new ArrayList<>();
    List<Expr> kept = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(filter.predicate())) {
      boolean ships =
          Intrinsics.isShippable(term)
              && !Exprs.isVolatile(term)
              && (kept.isEmpty() || BooleanLogic.cannotFail(term));
      (ships ? shipped : kept).add(term);
    }
    Candidate gathered =
        cluster.toCoordinator(
            shipped.isEmpty()
                ? input
                : input.under(new Plan.Filter(input.plan(), Exprs.and(shipped)), input.bytes(), 0));
    return gathered.under(
        new Plan.Filter(gathered.plan(), Exprs.and(kept)), cluster.bytes(filter), 0);
  }

  private Candidate project(Plan.Project project, Candidate input) {
    if (!project.assignments().stream()
        .map(Plan.Assignment::value)
        .allMatch(Intrinsics::isShippable)) {
      return cluster.above(project, cluster.toCoordinator(input), 0);
    }
    boolean isVolatile =
        project.assignments().stream().map(Plan.Assignment::value).anyMatch(Exprs::isVolatile);
    return cluster
        .above(project, isVolatile ? input.once() : input, 0)
        .mapSpread(spread -> spread.projected(project.assignments()));
  }
}
