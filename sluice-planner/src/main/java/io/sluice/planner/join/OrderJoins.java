package io.sluice.planner.join;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.hint.Hint;
import io.sluice.planner.Planning;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Rebuilds each tree of inner, left, semi and anti joins in its cheapest order, with the cheaper
/// build sides. In a cluster that counts the streams that each order needs. The joins that keep an
/// order stay as they are.
public final class OrderJoins {
  private final Planning planning;
  private final Estimator estimator;
  private final LeadingSteps leading;
  private final WrittenOrder written;

  /// Null on one node.
  private final @Nullable Whereabouts whereabouts;

  /// The columns that something other than a join or a filter reads.
  private final Set<Column> payload = new HashSet<>();

  private OrderJoins(Plan root, Planning planning) {
    this.planning = planning;
    estimator = new Estimator(root, planning.statistics(), planning.hints());
    leading = new LeadingSteps(planning.hints());
    written =
        new WrittenOrder(planning.hints().writtenJoins(), planning.tuning().joinCollapseLimit());
    whereabouts = planning.tuning().nodeCount() > 1 ? new Whereabouts(root) : null;
    for (Plan node : Plans.preorder(root)) {
      if (!(node instanceof Plan.Join || node instanceof Plan.Filter)) {
        payload.addAll(node instanceof Plan.CteScan scan ? scan.sources() : Nodes.reads(node));
      }
    }
  }

  public static Plan apply(Plan plan, Planning planning) {
    return new OrderJoins(plan, planning).order(plan, List.of());
  }

  /// Swaps the inputs, if the kind allows it, so that the one with fewer rows is built, unless a
  /// hint names the sides. What changes in each round of a recursion always probes.
  static Plan buildSmallerSide(Plan.Join join, Estimator estimator, LeadingSteps leading) {
    Plan hinted = leading.oriented(join);
    if (hinted != null) {
      return hinted;
    }
    if (Nodes.mirror(join.kind()) == null || Recursions.readsWork(join.left())) {
      return join;
    }
    return Recursions.readsWork(join.right())
            || estimator.rows(join.left()) < estimator.rows(join.right())
        ? Nodes.swap(join)
        : join;
  }

  /// @param grouping the keys by which the operator above wants the rows together
  private Plan order(Plan node, List<Column> grouping) {
    if (JoinGraph.isReorderable(node)) {
      return search(node, grouping);
    }
    List<Column> wanted =
        switch (node) {
          case Plan.Aggregate aggregate -> aggregate.keys();
          case Plan.Window window -> window.partition();
          case Plan.Project _, Plan.Filter _ -> grouping;
          default -> List.of();
        };
    Plan ordered = Plans.mapInputs(node, input -> order(input, wanted));
    return ordered instanceof Plan.Join join ? buildSmallerSide(join, estimator, leading) : ordered;
  }

  /// A hint that turns out impossible must not shape the order, so the search is run again.
  private Plan search(Plan tree, List<Column> grouping) {
    JoinGraph graph = new JoinGraph(ConnectedOrder.apply(tree), input -> order(input, List.of()));
    List<Long> kept = written.setsOf(graph);
    Set<Hint> dropped = new HashSet<>();
    while (true) {
      JoinHints hints = new JoinHints(graph, planning, leading, dropped, kept);
      JoinPlaces places =
          whereabouts == null
              ? null
              : new JoinPlaces(
                  graph, estimator, planning.tuning(), hints, whereabouts, payload, grouping);
      JoinCosts costs = new JoinCosts(graph, estimator, payload, hints, places);
      Frontier found = JoinSearch.run(graph, costs, hints.together());
      Candidate best = places == null ? found.cheapest() : places.best(found);
      if (!dropped.addAll(hints.defiedBy(best))) {
        hints.useAvoided(best);
        Plan plan = toPlan(best, graph);
        if (whereabouts != null && places != null) {
          whereabouts.remember(plan, places.placementOf(best, plan));
          whereabouts.remember(tree, whereabouts.of(plan));
        }
        return plan;
      }
    }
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
