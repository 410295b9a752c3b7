package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Recursions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// Connects a recursion to its seed, and to the parts of its step that are computed once.
final class RecursionWiring {
  private final QueryGraph graph;
  private final Function<Plan, Flow> flows;
  private final Given given;
  private final Plan.Recursive recursive;
  private final WorkArea area;
  private final List<Gate> ready = new ArrayList<>();

  /// @param outer what the round that this recursion itself is a part of was given
  RecursionWiring(
      QueryGraph graph, Plan.Recursive recursive, Function<Plan, Flow> flows, Given outer) {
    this.graph = graph;
    this.flows = flows;
    this.recursive = recursive;
    given = outer.copy();
    area = graph.newWorkArea(recursive);
  }

  Flow flow() {
    StoredRows seed =
        store(recursive.seed(), flows.apply(recursive.seed()).select(recursive.seedSources()));
    prepare(recursive.step(), Recursions.invariants(recursive));
    graph.profiler().expect(Plans.preorder(recursive.step()));
    Route route = graph.add(Route.of(() -> new Recursion(graph, recursive, seed, given, area)));
    ready.forEach(route::after);
    route.isSequential = true;
    return new Flow(route, recursive.output());
  }

  private void prepare(Plan node, Set<Plan> invariants) {
    if (given.rows().containsKey(node)) {
      return;
    }
    if (invariants.contains(node)) {
      given.rows().put(node, store(node, flows.apply(node)));
    } else if (given.joins().containsKey(node)) {
      prepare(node.inputs().getFirst(), invariants);
    } else if (node instanceof Plan.Join join
        && invariants.contains(join.right())
        && !join.kind().hasTrailingRows()) {
      Flow right = flows.apply(join.right()).decompressed();
      HashJoin built = JoinWiring.newJoin(graph, join, right.columns());
      ready.add(
          right.endAt(Outlet.of(built.buildSink()), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH));
      given.joins().put(join, built);
      prepare(join.left(), invariants);
    } else {
      node.inputs().forEach(input -> prepare(input, invariants));
    }
  }

  private StoredRows store(Plan node, Flow flow) {
    StoredRows rows = new StoredRows(area, graph.workers);
    graph.onFree(rows::free);
    Intake intake = graph.orders.mustKeep(node) ? Intake.SERIAL : Intake.UNORDERED;
    ready.add(flow.decompressed().endAt(Outlet.of(rows), intake, Route.Ending.ACCEPTS_PUSH));
    return rows;
  }
}
