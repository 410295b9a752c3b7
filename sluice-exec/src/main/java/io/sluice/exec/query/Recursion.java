package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.aggregate.DistinctRows;
import io.sluice.exec.pipeline.Workers;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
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
  private final Plan.WorkScan workScan;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private @Nullable TaskContext task;
  private @Nullable DistinctRows seen;
  private StoredRows latest;
  private int nextChunk;

  /// The round that runs.
  private volatile @Nullable QueryGraph round;

  Recursion(QueryGraph graph, Plan.Recursive node, StoredRows seed, Given given) {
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
      seen = new DistinctRows(Column.types(node.output()), graph.workers.newLease());
    }
    return this;
  }

  @Override
  public void start(int morsel) {
    dropSeenRows();
  }

  @Override
  public @Nullable Chunk next() {
    if (nextChunk == latest.chunks().size() && nextChunk > 0) {
      replaceLatest(this::computeStep);
      dropSeenRows();
    }
    return nextChunk < latest.chunks().size() ? latest.chunks().get(nextChunk++) : null;
  }

  @Override
  public void close() {
    latest.free();
  }

  private void dropSeenRows() {
    DistinctRows distinct = seen;
    if (distinct == null) {
      return;
    }
    TaskContext context = requireNonNull(task);
    replaceLatest(
        fresh -> {
          Stage stage = fresh.newStage(context);
          for (Chunk chunk : latest.chunks()) {
            context.checkpoint();
            int mark = context.scratch().mark();
            Chunk kept = distinct.retainNew(chunk, context.scratch());
            if (kept.rowCount() > 0) {
              stage.push(kept);
            }
            context.scratch().release(mark);
          }
        });
  }

  private void replaceLatest(Consumer<StoredRows> fill) {
    StoredRows previous = latest;
    StoredRows fresh = new StoredRows(graph.workers);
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
        current.runToEnd(
            latest.chunks().size() < MIN_PARALLEL_CHUNKS ? 1 : graph.workers.threads());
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
