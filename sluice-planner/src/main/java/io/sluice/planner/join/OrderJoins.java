package io.sluice.planner.join;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Statistics;
import io.sluice.planner.Planning;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Rebuilds each tree of inner, left, semi and anti joins in its cheapest order, with the cheaper
/// build sides. The joins that keep an order stay as they are.
public final class OrderJoins {
  private final Estimator estimator;

  /// The columns that something other than a join or a filter reads.
  private final Set<Column> payload = new HashSet<>();

  private OrderJoins(Plan root, Statistics statistics) {
    estimator = new Estimator(root, statistics);
    for (Plan node : Plans.preorder(root)) {
      if (!(node instanceof Plan.Join || node instanceof Plan.Filter)) {
        payload.addAll(node instanceof Plan.CteScan scan ? scan.sources() : Nodes.reads(node));
      }
    }
  }

  public static Plan apply(Plan plan, Planning planning) {
    return new OrderJoins(plan, planning.statistics()).order(plan);
  }

  /// Swaps the inputs, if the kind allows it, so that the one with fewer rows is built. What
  /// changes in each round of a recursion always probes.
  static Plan buildSmallerSide(Plan.Join join, Estimator estimator) {
    if (Nodes.mirror(join.kind()) == null || Recursions.readsWork(join.left())) {
      return join;
    }
    return Recursions.readsWork(join.right())
            || estimator.rows(join.left()) < estimator.rows(join.right())
        ? Nodes.swap(join)
        : join;
  }

  private Plan order(Plan node) {
    if (JoinGraph.isReorderable(node)) {
      JoinGraph graph = new JoinGraph(ConnectedOrder.apply(node), this::order);
      JoinCosts costs = new JoinCosts(graph, estimator, payload);
      return toPlan(JoinSearch.cheapest(graph, costs), graph);
    }
    Plan ordered = Plans.mapInputs(node, this::order);
    return ordered instanceof Plan.Join join ? buildSmallerSide(join, estimator) : ordered;
  }

  private static Plan toPlan(Candidate candidate, JoinGraph graph) {
    Candidate.Step step = candidate.step();
    if (step == null) {
      return graph.relations.get(Long.numberOfTrailingZeros(candidate.set())).plan();
    }
    Plan probe = toPlan(step.probe(), graph);
    Plan build = toPlan(step.build(), graph);
    List<Expr> due = new ArrayList<>();
    for (JoinGraph.Conjunct conjunct : graph.conjuncts) {
      if (graph.isDue(conjunct, step.probe().set(), step.build().set())) {
        due.add(conjunct.predicate());
      }
    }
    if (step.kind() == JoinKind.INNER) {
      List<Plan.JoinKey> keys =
          Nodes.map(
              step.keys(), key -> new Plan.JoinKey(key.near().column(), key.far().column(), false));
      due.addAll(0, Nodes.map(keys, Equality::of));
      return Nodes.join(JoinKind.INNER, probe, build, Exprs.and(due));
    }
    JoinGraph.Relation built = graph.attached(step.build().set());
    JoinGraph.Relation attached =
        built != null ? built : requireNonNull(graph.attached(step.probe().set()));
    return Nodes.filter(
        new Plan.Join(step.kind(), probe, build, attached.keys(), attached.condition(), null), due);
  }
}
