package io.sluice.exec.pipeline;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Feeds several outlets: a CTE's direct consumers and its exchange, or a stream's destinations.
/// Every one of them learns of every batch.
public final class FanOut implements Outlet {
  /// One task's way of dealing a chunk to the outlets' stages.
  @FunctionalInterface
  public interface Router {
    void route(BatchIndex batch, Chunk chunk, List<Stage> stages);
  }

  private final List<Outlet> outlets = new ArrayList<>();
  private final Function<TaskContext, Router> newRouter;

  /// Gives every chunk to every outlet that still wants rows.
  public FanOut() {
    newRouter = task -> (_, chunk, stages) -> pushToAll(chunk, stages, task.scratch());
  }

  public FanOut(Function<TaskContext, Router> newRouter) {
    this.newRouter = newRouter;
  }

  /// Only before any pipeline starts.
  public FanOut add(Outlet outlet) {
    outlets.add(outlet);
    return this;
  }

  @Override
  public Stage newStage(TaskContext task) {
    List<Stage> stages = outlets.stream().map(outlet -> outlet.newStage(task)).toList();
    Router router = newRouter.apply(task);
    return new Stage() {
      private BatchIndex batch = BatchIndex.FIRST;

      @Override
      public void push(Chunk chunk) {
        router.route(batch, chunk, stages);
      }

      @Override
      public void nextBatch(BatchIndex next) {
        batch = next;
        stages.forEach(stage -> stage.nextBatch(next));
      }

      @Override
      public void updateMinBatchIndex(BatchIndex minimum) {
        stages.forEach(stage -> stage.updateMinBatchIndex(minimum));
      }

      @Override
      public void finish() {
        stages.forEach(Stage::finish);
      }
    };
  }

  @Override
  public void finish(TaskContext task) {
    outlets.forEach(outlet -> outlet.finish(task));
  }

  @Override
  public boolean isStarved() {
    return outlets.stream().anyMatch(Outlet::isStarved);
  }

  @Override
  public boolean isWanted() {
    return outlets.stream().anyMatch(Outlet::isWanted);
  }

  @Override
  public void onDemandChange(Runnable listener) {
    outlets.forEach(outlet -> outlet.onDemandChange(listener));
  }

  private void pushToAll(Chunk chunk, List<Stage> stages, Scratch scratch) {
    int mark = scratch.mark();
    for (int i = 0; i < stages.size(); i++) {
      if (outlets.get(i).isWanted()) {
        stages.get(i).push(chunk);
        scratch.release(mark);
      }
    }
  }
}
