package io.sluice.exec.query;

import io.sluice.exec.function.set.ExpandOperator;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.List;

/// Connects functions that return sets to their input.
final class ExpandWiring {
  private ExpandWiring() {}

  static Flow flow(QueryGraph graph, Plan.Expand node, Flow input) {
    List<Column> kept = input.columns().stream().filter(graph.needed.of(node)::contains).toList();
    ExpandOperator expand = new ExpandOperator(node, input.columns(), kept);
    return input.decompressed().through(expand, expand.output());
  }
}
