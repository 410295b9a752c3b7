package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.aggregate.SeenRows;
import io.sluice.exec.pipeline.Workers;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs a recursion, and puts out each round's rows before it computes the next.
///
/// A round is a small query of its own, whose memory is freed at its end. What is the same in all
/// rounds, hash tables included, has been computed before the first.
final class Recursion implements MorselSource, MorselSource.Reader {
  /// A smaller work table is done sooner than another thread wakes.
  private static final int MIN_PARALLEL_CHUNKS = 4;

  private final QueryGraph graph;
  private final Plan.Recursive node;
  private final Given given;
  private final WorkArea area;
  private final Plan.WorkScan workScan;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private @Nullable TaskContext task;
  private @Nullable SeenRows seen;
  private StoredRows latest;
  private int nextChunk;

  /// The round that runs.
  private volatile @Nullable QueryGraph round;

  Recursion(QueryGraph graph, Plan.Recursive node, StoredRows seed, Given given, WorkArea area) {
    this.area = area;
    this.graph = graph;
    this.node = node;
    this.given = given;
    latest = seed;
    workScan =
        Plans.preorder(node.step()).stream()
            .filter(each -> each instanceof Plan.WorkScan scan && scan.cteId() == node.cteId())
            .map(Plan.WorkScan.class::cast)
            .findFirst()
            .orElse(new Plan.WorkScan(node.cteId(), node.name(), List.of()));
    graph.onAbort(this::fail);
  }

  @Override
  public int open(TaskContext task) {
    return 1;
  }

  @Override
  public Reader newReader(TaskContext task) {
    this.task = task;
    if (node.isDistinct()) {
      seen = new SeenRows(Column.types(node.output()), area, task);
    }
    return this;
  }

  @Override
  public void start(int morsel) {
    dropSeenRows();
  }

  @Override
  public @Nullable Chunk next() {
    if (nextChunk == latest.chunkCount() && nextChunk > 0) {
      replaceLatest(this::computeStep);
      dropSeenRows();
    }
    return nextChunk < latest.chunkCount()
        ? latest.chunk(nextChunk++, requireNonNull(task).scratch())
        : null;
  }

  @Override
  public void close() {
    latest.free();
    if (seen != null) {
      seen.close();
    }
  }

  private void dropSeenRows() {
    SeenRows distinct = seen;
    if (distinct == null) {
      return;
    }
    TaskContext context = requireNonNull(task);
    replaceLatest(
        fresh -> {
          Stage stage = distinct.newStage(fresh.newStage(context));
          for (int index = 0; index < latest.chunkCount(); index++) {
            context.checkpoint();
            int mark = context.scratch().mark();
            stage.push(latest.chunk(index, context.scratch()));
            context.scratch().release(mark);
          }
          stage.finish();
        });
  }

  private void replaceLatest(Consumer<StoredRows> fill) {
    StoredRows previous = latest;
    StoredRows fresh = new StoredRows(area, graph.workers);
    try {
      fill.accept(fresh);
    } finally {
      previous.free();
      latest = fresh;
      nextChunk = 0;
    }
  }

  private void computeStep(StoredRows result) {
    QueryGraph current = graph.forRound(this::fail);
    round = current;
    try {
      given.rows().put(workScan, latest);
      new PipelineBuilder(current, new StreamWiring(current, this::fail), given)
          .buildInto(result, node.step(), node.stepSources());
      if (failure.get() == null) {
        current.runToEnd(latest.chunkCount() < MIN_PARALLEL_CHUNKS ? 1 : graph.workers.threads());
      }
    } finally {
      current.free();
    }
    Throwable cause = failure.get();
    if (cause != null) {
      // A LIMIT above may never ask for this round, as when it ends a series that would overflow.
      Workers.awaitDemand(requireNonNull(task));
      throw SluiceException.from(cause);
    }
  }

  private void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    QueryGraph current = round;
    if (current != null) {
      current.abort(SluiceException.from(cause));
    }
  }
}
