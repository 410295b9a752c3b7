package io.sluice.exec.query;

import io.sluice.data.error.SluiceException;
import io.sluice.plan.Plan;

/// Connects functions that return sets to their input.
final class ExpandWiring {
  private ExpandWiring() {}

  static Flow flow(QueryGraph graph, Plan.Expand node, Flow input) {
    if (!node.calls().isEmpty()) {
      throw SluiceException.unsupported("a function that returns a set");
    }
    return input;
  }
}
