package io.sluice.exec.query;

import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exec.pipeline.OptionalSource;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import java.util.List;
import java.util.function.BooleanSupplier;

/// One set of links from every data node to every other, for the rows of a join's stream.
final class Channel {
  private final QueryGraph graph;
  private final List<Outlet> outboxes;
  private final Exchange inbox;

  /// @param collects whether to fill up small chunks, which must then have the stream's own columns
  Channel(
      QueryGraph graph, StreamWiring streams, Plan.Stream stream, int number, boolean collects) {
    this.graph = graph;
    List<Integer> nodes = graph.nodes(Site.ALL_NODES);
    Budget share = graph.settings.budget().dividedBy(nodes.size());
    outboxes =
        nodes.stream()
            .map(node -> streams.outbox(stream, number, List.of(node), share))
            .map(outbox -> collects ? streams.collecting(stream, outbox, share) : outbox)
            .toList();
    inbox = streams.inbox(stream, number, nodes, graph.settings.budget());
  }

  /// For each node, in order.
  List<Outlet> outboxes() {
    return outboxes;
  }

  List<Stage> newStages(TaskContext task) {
    return outboxes.stream().map(outbox -> outbox.newStage(task)).toList();
  }

  /// @param isUsed whether any node sends rows, asked when the route starts
  Route newReceiver(BooleanSupplier isUsed) {
    Buffer buffer = new Buffer(inbox, Intake.UNORDERED);
    Route route = new Route(1, reader -> new OptionalSource(isUsed, buffer.source(reader)));
    route.readsStream = true;
    return graph.add(route);
  }
}
