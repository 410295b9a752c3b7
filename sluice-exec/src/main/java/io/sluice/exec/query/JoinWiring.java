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
record JoinWiring(QueryGraph graph, PipelineBuilder builder, Given given) {
  Flow flow(Plan.Join node, Site site, List<KeyFilter> filters) {
    List<Column> output = graph.needed.of(node);
    HashJoin ready = given.joins().get(node);
    if (ready != null) {
      return builder.flow(node.left(), site, List.of()).through(ready.probe(), output);
    }
    Flow right =
        builder
            .flow(node.right(), site, KeyFilter.below(filters, node, node.right()))
            .decompressed();
    HashJoin join =
        new HashJoin(node, graph.needed.of(node.left()), right.columns(), output, graph.workers);
    Gate built =
        right.endAt(Outlet.of(join.buildSink()), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);

    List<KeyFilter> leftFilters = new ArrayList<>(KeyFilter.below(filters, node, node.left()));
    for (int key = 0; node.kind().dropsUnmatchedLeft() && key < node.keys().size(); key++) {
      leftFilters.add(new KeyFilter(node.keys().get(key).left(), join, key, built));
    }
    Set<Column> compared = Exprs.columns(node.residual());
    node.keys().forEach(key -> compared.add(key.left()));
    Flow probed =
        builder
            .flow(node.left(), site, leftFilters)
            .decompressed(compared)
            .through(join.probe(), output);
    probed.routes().forEach(route -> route.after(built));

    List<Route> routes = new ArrayList<>(probed.routes());
    MorselSource trailing = join.trailingRows();
    if (trailing != null) {
      Route last = graph.add(Route.of(() -> trailing));
      routes.forEach(route -> last.after(route.branch.ended()));
      routes.add(last);
    }
    Gate.whenAllOpen(routes.stream().map(route -> route.branch.ended()).toList(), join::close);
    return new Flow(routes, output);
  }
}
