package io.sluice.exec.pipeline;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.task.Task;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A stage that is made only when its first rows come, after waiting for some gates. So one
/// pipeline can choose while it runs where its rows go. The rows must have no order.
///
/// The stage has a scratch stack of its own, since the task's is in the middle of a chunk by then.
public final class LateStage implements Stage, AutoCloseable {
  private final Worker worker;
  private final Function<TaskContext, Stage> newStage;
  private @Nullable Stage stage;

  /// @param newStage may [#await] gates
  public LateStage(TaskContext context, Function<TaskContext, Stage> newStage) {
    Worker host = (Worker) context;
    worker = new Worker(host.query(), host.task(), new Scratch(host.query().memory()), host.crew());
    this.newStage = newStage;
  }

  /// Gives up the task's permit until the gate is open.
  public static void await(Gate gate, TaskContext context) {
    if (!gate.isOpen()) {
      Task task = Worker.taskOf(context);
      gate.whenOpen(task::wake);
      while (!gate.isOpen()) {
        task.await();
      }
    }
  }

  @Override
  public void push(Chunk chunk) {
    if (stage == null) {
      stage = newStage.apply(worker);
    }
    int mark = worker.scratch().mark();
    stage.push(chunk);
    worker.scratch().release(mark);
  }

  @Override
  public void finish() {
    if (stage != null) {
      stage.finish();
    }
    close();
  }

  /// Needed only if the task ended before it finished the stage.
  @Override
  public void close() {
    worker.scratch().close();
  }
}
