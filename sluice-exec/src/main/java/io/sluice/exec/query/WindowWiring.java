package io.sluice.exec.query;

import io.sluice.data.error.SluiceException;
import io.sluice.plan.Plan;

/// Connects a window operator to its input.
final class WindowWiring {
  private WindowWiring() {}

  static Flow flow(QueryGraph graph, Plan.Window node, Flow input) {
    if (!node.calls().isEmpty()) {
      throw SluiceException.unsupported("a window");
    }
    return input;
  }
}
