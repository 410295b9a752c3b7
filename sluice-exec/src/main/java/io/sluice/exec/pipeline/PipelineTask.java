package io.sluice.exec.pipeline;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Scratch;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Frontier;
import io.sluice.exchange.Signal;
import io.sluice.exchange.task.Task;
import io.sluice.exchange.task.Urgency;
import io.sluice.exec.spi.Stage;
import org.jspecify.annotations.Nullable;

/// One task of a pipeline: pulls chunks from the source and pushes them through the branch.
final class PipelineTask {
  private final Pipeline pipeline;
  private final Branch branch;
  private final Frontier frontier;
  private @Nullable Task task;

  /// The oldest batch that it has open.
  private volatile long batchNumber = Frontier.NONE;

  private volatile boolean isDone;

  PipelineTask(Pipeline pipeline, Branch branch, Frontier frontier) {
    this.pipeline = pipeline;
    this.branch = branch;
    this.frontier = frontier;
  }

  void bind(Task task) {
    this.task = task;
  }

  Task task() {
    return requireNonNull(task);
  }

  Urgency urgency() {
    if (isDone || !branch.isStarved()) {
      return Urgency.NONE;
    }
    boolean holdsMinimum = batchNumber <= frontier.firstOpen();
    return holdsMinimum || !branch.isNumbered() ? Urgency.URGENT : Urgency.DEMANDED;
  }

  void run(Source source, Worker worker) {
    Source.Reader reader = source.newReader(worker);
    try {
      Stage stage = branch.newStage(worker);
      Scratch scratch = worker.scratch();
      int mark = scratch.mark();
      for (Signal signal; (signal = reader.next()) != Signal.END; ) {
        if (signal == Signal.CHUNK) {
          stage.push(reader.chunk());
        } else {
          changeBatch(stage, reader.batchNumber(), reader.batchIndex());
        }
        scratch.release(mark);
        worker.checkpoint();
      }
      branch.handedOut().open();
      changeBatch(stage, reader.batchNumber(), BatchIndex.END);
      stage.finish();
    } finally {
      isDone = true;
      reader.close();
    }
  }

  /// The two ordered steps. The sink finishes the old batch while that still holds the minimum
  /// back; only then does the minimum move. Either step may block.
  private void changeBatch(Stage stage, long number, BatchIndex index) {
    if (!branch.isNumbered()) {
      return;
    }
    stage.nextBatch(index);

    BatchIndex minimum = frontier.move(batchNumber, number, index);
    // At its end a task may still flush rows to a sink without order, and must not be left waiting.
    batchNumber = index.equals(BatchIndex.END) ? Frontier.NONE : number;
    stage.updateMinBatchIndex(minimum);
    pipeline.demandChanged();
  }
}
