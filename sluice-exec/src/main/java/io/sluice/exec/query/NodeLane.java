package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Site;
import java.util.List;
import java.util.function.Supplier;

/// Numbers a node's batches in a lane of its own, so that all nodes' rows are in one order, node
/// after node.
record NodeLane(int lane) implements Operator {
  static Route route(QueryGraph graph, Supplier<MorselSource> morsels) {
    List<Integer> nodes = graph.nodes(Site.ALL_NODES);
    Route route = new Route(nodes.size(), _ -> new MorselFeed(morsels, null));
    route.branch.append(new NodeLane(nodes.indexOf(graph.services.node())));
    return route;
  }

  @Override
  public Stage newStage(TaskContext task, Stage next) {
    return new Stage() {
      @Override
      public void push(Chunk chunk) {
        next.push(chunk);
      }

      @Override
      public void nextBatch(BatchIndex batch) {
        next.nextBatch(inLane(batch));
      }

      @Override
      public void updateMinBatchIndex(BatchIndex minimum) {
        next.updateMinBatchIndex(inLane(minimum));
      }

      @Override
      public void finish() {
        next.finish();
      }
    };
  }

  private BatchIndex inLane(BatchIndex batch) {
    return batch.equals(BatchIndex.END) ? batch : new BatchIndex(lane, batch.sequence());
  }
}
