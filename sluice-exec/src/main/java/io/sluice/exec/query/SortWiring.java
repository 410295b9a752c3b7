package io.sluice.exec.query;

import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.sort.Sorter;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;

/// Connects a sort to its input.
record SortWiring(QueryGraph graph) {
  Flow flow(Plan.Sort node, Flow rows) {
    Flow input = rows.decompressed();
    Sorter sorter =
        new Sorter(
            node.keys(), node.limit(), input.columns(), graph.newWorkArea(node), graph.workers);
    Gate done = input.endAt(Outlet.of(sorter.sink()), Intake.UNORDERED, Route.Ending.REFUSES_PUSH);
    Route sorted =
        node.input() instanceof Plan.Stream(_, _, Routing.Range _)
            ? NodeLane.route(graph, sorter::results)
            : Route.of(sorter::results);
    return new Flow(graph.add(sorted.after(done)), input.columns());
  }
}
