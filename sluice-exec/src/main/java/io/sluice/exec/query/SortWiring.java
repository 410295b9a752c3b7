package io.sluice.exec.query;

import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.sort.Sorter;
import io.sluice.plan.Plan;

/// Connects a sort to its input.
record SortWiring(QueryGraph graph) {
  Flow flow(Plan.Sort node, Flow rows) {
    Flow input = rows.decompressed();
    Sorter sorter = new Sorter(node.keys(), node.limit(), input.columns(), graph.workers);
    Gate done = input.endAt(Outlet.of(sorter.sink()), Intake.UNORDERED, Route.Ending.REFUSES_PUSH);
    return new Flow(graph.add(Route.of(sorter::results).after(done)), input.columns());
  }
}
