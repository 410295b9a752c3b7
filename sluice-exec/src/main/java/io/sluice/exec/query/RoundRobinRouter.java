package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Plan;
import java.util.List;

/// Deals rows to the nodes in turn: whole batches when they have an order, else chunks.
final class RoundRobinRouter implements FanOut.Router {
  private final boolean isOrdered;
  private final int firstNode;
  private long chunkCount;

  RoundRobinRouter(boolean isOrdered, int firstNode) {
    this.isOrdered = isOrdered;
    this.firstNode = firstNode;
  }

  static void send(QueryGraph graph, StreamWiring streams, Plan.Stream stream, Flow input) {
    boolean isOrdered = graph.orders.mustKeep(stream.input());
    streams.route(
        stream, input, _ -> new RoundRobinRouter(isOrdered, graph.settings.firstRoundRobinNode()));
  }

  @Override
  public void route(BatchIndex batch, Chunk chunk, List<Stage> stages) {
    long turn = isOrdered ? batch.lane() + batch.sequence() : chunkCount++;
    stages.get(Math.floorMod(firstNode + turn, stages.size())).push(chunk);
  }
}
