package io.sluice.exec.query;

import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import java.util.List;

/// Sends rows to the nodes that own their ranges.
record RangeStreams(QueryGraph graph, StreamWiring streams) {
  void send(Plan.Stream stream, List<SortKey> keys, Flow input) {
    streams.route(
        stream,
        input.select(streams.sentColumns(stream)),
        _ -> (_, chunk, nodes) -> nodes.getFirst().push(chunk));
  }
}
