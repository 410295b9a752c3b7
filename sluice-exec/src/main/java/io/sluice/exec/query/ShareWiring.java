package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;

/// Keeps this node's share of rows that every node has.
record ShareWiring(QueryGraph graph) {
  Flow flow(Plan.Share share, Flow input) {
    List<Column> output = graph.needed.of(share);
    ShardMap shards = graph.services.shards();
    return input
        .decompressed(share.keys())
        .through(
            (task, following) ->
                new ForwardingStage(following) {
                  private final HashRouter router =
                      new HashRouter(share.keys(), input.columns(), output, shards, task.scratch());
                  private final List<Stage> nodes =
                      IntStream.range(0, shards.nodeCount())
                          .<Stage>mapToObj(node -> node == graph.services.node() ? next : _ -> {})
                          .toList();

                  @Override
                  public void push(Chunk chunk) {
                    router.route(BatchIndex.FIRST, chunk, nodes);
                  }
                },
            output);
  }
}
