package io.sluice.exec.query;

import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;

/// Sends the two sides of joins whose ways are settled while the query runs.
record JoinStreams(QueryGraph graph, StreamWiring streams) {
  void send(Plan.Stream stream, JoinRouting routing, Flow input) {
    streams.route(
        stream,
        input,
        task ->
            new HashRouter(
                routing.keys(),
                input.columns(),
                streams.sentColumns(stream),
                graph.services.shards(),
                task.scratch()));
  }
}
