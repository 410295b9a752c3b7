package io.sluice.exec.query;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;

/// Sends the right side of `NOT IN`.
final class NullAwareRouter {
  private NullAwareRouter() {}

  static void send(
      QueryGraph graph, StreamWiring streams, Plan.Stream stream, Column key, Flow input) {
    streams.route(
        stream,
        input.select(streams.sentColumns(stream)),
        _ -> (_, chunk, nodes) -> nodes.forEach(node -> node.push(chunk)));
  }
}
