package io.sluice.exec.query;

import io.sluice.exec.pipeline.Gate;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  Flow receive(Plan.Stream stream) {
    return new Flow(List.of(), streams.sentColumns(stream));
  }

  /// Null for a join whose streams are fixed.
  @Nullable Negotiation of(Plan.Join join) {
    return null;
  }

  /// Whether it is settled by now that no row leaves its node through the stream.
  boolean isKnownToStay(Plan.Stream stream) {
    return false;
  }

  /// What a scan below the stream can wait for before it asks [#isKnownToStay].
  @Nullable Gate settled(Plan.Stream stream) {
    return null;
  }
}
