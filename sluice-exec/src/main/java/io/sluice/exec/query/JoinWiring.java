package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.Operator;
import io.sluice.plan.Column;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Connects a join to its inputs, and offers its keys to the scans that probe it.
record JoinWiring(
    QueryGraph graph,
    PipelineBuilder builder,
    JoinStreams streams,
    RuntimeFilters filters,
    Given given) {
  Flow flow(Plan.Join node, Site site) {
    List<Column> output = graph.needed.of(node);
    HashJoin ready = given.joins().get(node);
    if (ready != null) {
      return probed(node, builder.flow(node.left(), site), ready);
    }
    Flow right = builder.flow(node.right(), site).decompressed();
    HashJoin join = newJoin(graph, node, right.columns());
    Gate built =
        right.endAt(Outlet.of(join.buildSink()), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);

    JoinFilter filter = filters.of(node);
    if (filter != null) {
      filter.setBuild(join, built);
    }
    Flow probed = probed(node, builder.flow(node.left(), site), join);
    probed.routes().forEach(route -> route.after(built));

    List<Route> routes = new ArrayList<>(probed.routes());
    Negotiation negotiation = streams.of(node);
    if (negotiation != null) {
      routes.addAll(negotiation.joinHotKeys(join, built, output));
    }
    if (node.kind().hasTrailingRows()) {
      Route last = graph.add(Route.of(join::trailingRows));
      routes.forEach(route -> last.after(route.branch.ended()));
      routes.add(last);
    }
    List<Gate> readers = new ArrayList<>(filter == null ? List.of() : filter.readers());
    routes.forEach(route -> readers.add(route.branch.ended()));
    Gate.whenAllOpen(readers, join::close);
    return new Flow(routes, output);
  }

  static HashJoin newJoin(QueryGraph graph, Plan.Join node, List<Column> right) {
    return new HashJoin(
        node,
        graph.needed.of(node.left()),
        right,
        graph.needed.of(node),
        graph.orders.mustKeep(node),
        graph.newWorkArea(node),
        graph.workers);
  }

  /// The left columns that a probe reads.
  static Set<Column> compared(Plan.Join node) {
    Set<Column> compared = Exprs.columns(node.residual());
    node.keys().forEach(key -> compared.add(key.left()));
    return compared;
  }

  private Flow probed(Plan.Join node, Flow left, HashJoin join) {
    List<Route> routes = left.decompressed(compared(node)).routes();
    List<Operator> probes =
        join.probes(routes.size(), () -> routes.getFirst().intake == Intake.UNORDERED);
    for (int i = 0; i < routes.size(); i++) {
      routes.get(i).branch.append(probes.get(i));
    }
    return new Flow(routes, graph.needed.of(node));
  }
}
