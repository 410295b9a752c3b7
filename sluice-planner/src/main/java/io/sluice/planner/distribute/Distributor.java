package io.sluice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Recursions;
import io.sluice.plan.RowOrders;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Intrinsics;
import io.sluice.planner.distribute.Placement.Whole;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.scalar.BooleanLogic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/// Adds streams to a plan and gives each CTE its site.
///
/// Rows whose order must be kept stay on the data nodes only while they are in the batches of a
/// table scan, since only those are numbered alike on all nodes. They leave by a gather, or by the
/// stream that feeds a write.
public final class Distributor {
  /// Each reader of a CTE may need streams between all nodes, and the sets of a cube are thousands.
  private static final int MAX_DISTRIBUTED_READERS = 64;

  private final Map<Integer, Integer> readers = new HashMap<>();
  private final Cluster cluster;
  private final RowOrders orders;
  private final AggregateShapes aggregates;
  private final Writes writes;
  private final Map<Integer, Placement> ctes = new HashMap<>();

  private Distributor(Cluster cluster, RowOrders orders, FunctionCatalog functions, Ids ids) {
    this.cluster = cluster;
    this.orders = orders;
    aggregates = new AggregateShapes(cluster, functions, ids);
    writes = new Writes(cluster, orders, ids);
  }

  /// @param nodeCount at least 2
  public static Plan distribute(
      Plan optimized,
      int nodeCount,
      boolean preserveInsertionOrder,
      Statistics statistics,
      FunctionCatalog functions,
      Ids ids) {
    if (Plans.preorder(optimized).stream().noneMatch(Distributor::touchesTable)) {
      return optimized;
    }
    Cluster cluster = new Cluster(nodeCount, new Estimator(optimized, statistics));
    RowOrders orders = new RowOrders(optimized, preserveInsertionOrder);
    Distributor distributor = new Distributor(cluster, orders, functions, ids);
    for (Plan node : Plans.preorder(optimized)) {
      if (node instanceof Plan.CteScan scan) {
        distributor.readers.merge(scan.cteId(), 1, Integer::sum);
      }
    }
    return Plans.rootSite(optimized, nodeCount) == Site.COORDINATOR
        ? distributor.onCoordinator(optimized).plan()
        : Candidate.cheapest(distributor.candidates(optimized)).plan();
  }

  private static boolean touchesTable(Plan node) {
    return node instanceof Plan.Insert
        || node instanceof Plan.Scan scan && scan.relation() instanceof TableDefinition;
  }

  private List<Candidate> candidates(Plan node) {
    return Candidate.prune(
        switch (node) {
          case Plan.Leaf leaf -> List.of(cluster.leaf(leaf, placementOf(leaf)));
          case Plan.Filter filter -> each(filter.input(), input -> filter(filter, input));
          case Plan.Project project -> each(project.input(), input -> project(project, input));
          case Plan.Join join ->
              new JoinPaths(cluster, join, orders.mustKeep(join))
                  .candidates(candidates(join.left()), candidates(join.right()));
          case Plan.Aggregate aggregate ->
              aggregates.candidates(aggregate, candidates(aggregate.input()));
          case Plan.Sort sort -> each(sort.input(), input -> sort(sort, input));
          case Plan.Limit limit -> each(limit.input(), input -> limit(limit, input));
          case Plan.UnionAll union ->
              new UnionPaths(cluster, union, orders)
                  .candidates(union.inputs().stream().map(this::candidates).toList());
          case Plan.With with -> with(with);
          case Plan.Window window -> each(window.input(), input -> window(window, input));
          case Plan.Expand expand -> each(expand.input(), input -> above(expand, input, 0));
          case Plan.Recursive recursive -> List.of(recursive(recursive));
          case Plan.GroupingSets _ ->
              throw new IllegalArgumentException("the plan is not optimized");
          case Plan.Insert insert ->
              each(insert.input(), input -> writes.place(insert, input, orders.mustKeep(insert)));
          case Plan.RowNumber _, Plan.Delete _, Plan.Export _, Plan.Output _ ->
              List.of(above(node, onCoordinator(node.inputs().getFirst()), 0));
          case Plan.Stream _ -> throw new IllegalArgumentException("the plan has streams already");
        });
  }

  private List<Candidate> each(Plan input, UnaryOperator<Candidate> place) {
    return candidates(input).stream().map(place).toList();
  }

  private Candidate onCoordinator(Plan node) {
    return Candidate.cheapest(each(node, cluster::toCoordinator));
  }

  private Candidate above(Plan node, Candidate input, double work) {
    return input.under(Plans.withInputs(node, List.of(input.plan())), cluster.bytes(node), work);
  }

  private Placement placementOf(Plan.Leaf leaf) {
    return switch (leaf) {
      case Plan.Scan scan ->
          scan.relation() instanceof TableDefinition table
              ? placementOf(scan, table)
              : Whole.COORDINATOR;
      case Plan.WorkScan _ -> Whole.COORDINATOR;
      case Plan.Series _ -> Whole.ANYWHERE;
      case Plan.Values values ->
          values.rows().stream()
                  .flatMap(List::stream)
                  .anyMatch(cell -> Exprs.isVolatile(cell) || !Intrinsics.isShippable(cell))
              ? Whole.COORDINATOR
              : Whole.ANYWHERE;
      case Plan.CteScan scan -> {
        Placement defined = requireNonNull(ctes.get(scan.cteId()));
        yield defined instanceof Spread spread
            ? spread.renamed(scan.sources(), scan.output())
            : defined;
      }
    };
  }

  private static Placement placementOf(Plan.Scan scan, TableDefinition table) {
    return switch (table.distribution()) {
      case Distribution.Replication _ -> Whole.REPLICATED;
      case Distribution.RoundRobin _ -> Spread.SCATTERED;
      case Distribution.Hash(var key) ->
          scan.ordinals().containsAll(key)
              ? Spread.hashed(
                  key.stream().map(scan.ordinals()::indexOf).map(scan.output()::get).toList())
              : Spread.SCATTERED;
    };
  }

  private Candidate filter(Plan.Filter filter, Candidate input) {
    if (!Intrinsics.isShippable(filter.predicate())) {
      return filterOnCoordinator(filter, input);
    }
    return above(filter, Exprs.isVolatile(filter.predicate()) ? input.once() : input, 0);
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
      return above(project, cluster.toCoordinator(input), 0);
    }
    boolean isVolatile =
        project.assignments().stream().map(Plan.Assignment::value).anyMatch(Exprs::isVolatile);
    return above(project, isVolatile ? input.once() : input, 0)
        .mapSpread(spread -> spread.projected(project.assignments()));
  }

  private Candidate window(Plan.Window window, Candidate input) {
    Candidate placed = input.once();
    if (window.partition().isEmpty()) {
      placed = cluster.toCoordinator(input);
    } else if (input.placement() instanceof Spread spread
        && !spread.keepsTogether(window.partition())) {
      placed = cluster.redistribute(input, window.partition(), window.input());
    }
    return above(window, placed, Costs.BUILD * placed.busiestBytes());
  }

  /// The rounds run on the coordinator, which gathers once what they all read.
  private Candidate recursive(Plan.Recursive node) {
    Candidate seed = onCoordinator(node.seed());
    Plan step = gatherInto(node.step(), Recursions.invariants(node));
    return seed.under(Plans.withInputs(node, List.of(seed.plan(), step)), cluster.bytes(node), 0);
  }

  private Plan gatherInto(Plan node, Set<Plan> invariants) {
    return invariants.contains(node)
        ? onCoordinator(node).plan()
        : Plans.mapInputs(node, input -> gatherInto(input, invariants));
  }

  /// Data nodes sort their own rows and the gather merges them. A top-N is then cut again.
  private Candidate sort(Plan.Sort sort, Candidate input) {
    Candidate sorted = above(sort, input.once(), Costs.BUILD * input.busiestBytes());
    boolean cutsAgain = sort.limit() != Plan.UNLIMITED && input.placement() instanceof Spread;
    if (sorted.placement() == Whole.COORDINATOR || !(cutsAgain || orders.mustKeep(sort))) {
      return sorted;
    }
    Candidate merged = cluster.gather(sorted, sort.keys());
    return cutsAgain
        ? merged.under(new Plan.Limit(merged.plan(), sort.limit(), 0), merged.bytes(), 0)
        : merged;
  }

  /// When any rows will do, each data node sends only as many as could be needed. An ordered gather
  /// needs no such help, since it stops when the limit is reached.
  private Candidate limit(Plan.Limit limit, Candidate input) {
    long needed = limit.count() + Math.min(limit.offset(), Plan.UNLIMITED - limit.count());
    double fraction = Math.min((double) needed / cluster.estimator().rows(limit.input()), 1);
    Plan source = input.plan();
    if (input.placement() == Whole.COORDINATOR) {
      if (source instanceof Plan.Limit(var cut, long count, long offset)
          && offset == 0
          && count >= needed) {
        source = cut;
      }
    } else if (input.placement() != Whole.ANYWHERE
        && needed != Plan.UNLIMITED
        && !orders.mustKeep(limit.input())) {
      source = new Plan.Limit(source, needed, 0);
    }
    return above(limit, cluster.toCoordinator(input.under(source, input.bytes() * fraction, 0)), 0);
  }

  /// The definition is placed first and for good, so that every scan of it sees one placement.
  private List<Candidate> with(Plan.With with) {
    Candidate definition =
        orders.mustKeep(with.definition())
                || readers.getOrDefault(with.cteId(), 0) > MAX_DISTRIBUTED_READERS
            ? onCoordinator(with.definition())
            : Candidate.cheapest(candidates(with.definition()));
    Placement placement =
        definition.placement() == Whole.ANYWHERE ? Whole.COORDINATOR : definition.placement();
    Site site = placement == Whole.REPLICATED ? Site.ALL_NODES : placement.senders();
    ctes.put(with.cteId(), placement);
    return each(
        with.body(),
        body ->
            body.under(
                new Plan.With(
                    with.cteId(),
                    with.name(),
                    with.materialization(),
                    site,
                    definition.plan(),
                    body.plan()),
                body.bytes(),
                definition.cost()));
  }
}
