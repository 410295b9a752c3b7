package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.MorselSource;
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
      return builder.flow(node.left(), site).through(ready.probe(), output);
    }
    Flow right = builder.flow(node.right(), site).decompressed();
    HashJoin join =
        new HashJoin(node, graph.needed.of(node.left()), right.columns(), output, graph.workers);
    Gate built =
        right.endAt(Outlet.of(join.buildSink()), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);

    JoinFilter filter = filters.of(node);
    if (filter != null) {
      filter.setBuild(join, built);
    }
    Set<Column> compared = Exprs.columns(node.residual());
    node.keys().forEach(key -> compared.add(key.left()));
    Flow probed =
        builder.flow(node.left(), site).decompressed(compared).through(join.probe(), output);
    probed.routes().forEach(route -> route.after(built));

    List<Route> routes = new ArrayList<>(probed.routes());
    Negotiation negotiation = streams.of(node);
    if (negotiation != null) {
      routes.addAll(negotiation.joinHotKeys(join, built, output));
    }
    MorselSource trailing = join.trailingRows();
    if (trailing != null) {
      Route last = graph.add(Route.of(() -> trailing));
      routes.forEach(route -> last.after(route.branch.ended()));
      routes.add(last);
    }
    List<Gate> readers = new ArrayList<>(filter == null ? List.of() : filter.readers());
    routes.forEach(route -> readers.add(route.branch.ended()));
    Gate.whenAllOpen(readers, join::close);
    return new Flow(routes, output);
  }
}
