package io.sluice.exec.query;

import io.sluice.exec.aggregate.Aggregation;
import io.sluice.exec.aggregate.HashAggregate;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.ColumnCutoff;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Connects an aggregate to its input.
record AggregateWiring(QueryGraph graph) {
  Flow flow(Plan.Aggregate node, Flow input, @Nullable ColumnCutoff wanted) {
    Flow rows = input.decompressed();
    WorkArea area = graph.newWorkArea(node);
    if (node.phase() == Plan.Phase.PARTIAL && !node.keys().isEmpty()) {
      return passingOn(new HashAggregate(node, rows.columns(), null, area), rows, node.output());
    }
    Aggregation aggregate = Aggregation.of(node, rows.columns(), wanted, graph.workers, area);
    Gate done =
        rows.endAt(Outlet.of(aggregate.sink()), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);
    return new Flow(graph.add(Route.of(aggregate::results).after(done)), node.output());
  }

  /// The input's routes go on with the groups that do not fit, and a last one brings the others.
  private Flow passingOn(HashAggregate aggregate, Flow rows, List<Column> output) {
    List<Route> routes = new ArrayList<>(rows.through(aggregate.passingOn(), output).routes());
    Gate done =
        graph.runAfter(
            routes.stream().map(route -> route.branch.ended()).toList(), aggregate.sink()::finish);
    routes.add(graph.add(Route.of(aggregate::results).after(done)));
    return new Flow(routes, output);
  }
}
