package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.exchange.link.Frame;
import io.sluice.exec.pipeline.Gate;
import io.sluice.plan.Plan;
import io.sluice.plan.explain.OperatorProfile;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One query's work on one node. Every node builds it from the same plan, and all are built before
/// any starts, so no frame finds its link missing.
public final class NodeExecution implements AutoCloseable {

  private final QueryGraph graph;
  private final StreamWiring streams;
  private final Consumer<SluiceException> onFailure;
  private final AtomicBoolean hasEnded = new AtomicBoolean();
  private volatile boolean hasStarted;

  /// Set by whichever comes first: the end of this node's writes, or a failure.
  private final AtomicBoolean hasOutcome = new AtomicBoolean();

  /// `onFailure` is told of the first failure on this node, on the thread that met it.
  public NodeExecution(
      Plan plan,
      ExecutionSettings settings,
      NodeServices services,
      Consumer<SluiceException> onFailure) {
    this.onFailure = onFailure;
    graph = new QueryGraph(plan, settings, services, this::fail);
    streams = new StreamWiring(graph, this::fail);
  }

  /// Makes the pipelines. Close the execution even if this fails.
  public void build() {
    if (!new ShippedResult(graph, streams).tryBuild()) {
      new PipelineBuilder(graph, streams, Given.nothing()).build();
    }
  }

  /// Runs the action once this node has written all its rows and, if the plan writes, computed its
  /// whole result.
  public void whenWritten(Runnable action) {
    Gate.whenAllOpen(
        graph.writes(),
        () -> {
          if (!hasOutcome.getAndSet(true)) {
            action.run();
          }
        });
  }

  public void start() {
    hasStarted = true;
    if (graph.settings.runsOnCaller()) {
      streams.open();
      graph.start(0, true);
    } else {
      graph.start(graph.settings.threads(), false);
      streams.open();
    }
  }

  public void accept(LinkId link, Frame frame) {
    streams.accept(link, frame);
  }

  public void accept(Contribution contribution) {
    requireNonNull(graph.agreements.get(contribution.topic())).accept(contribution);
  }

  /// The coordinator's cursor over the result, if the plan has one.
  public @Nullable ResultCursor result() {
    return graph.result();
  }

  public long writtenRows() {
    return graph.writtenRows().sum();
  }

  /// Any thread may ask.
  public Progress progress() {
    return hasStarted ? Progress.of(graph) : Progress.NONE;
  }

  public List<OperatorProfile> profiles() {
    return graph.profiler().profiles();
  }

  /// Stops the tasks without waiting for them. The result raises the cause from now on.
  public void abort(SluiceException cause) {
    hasEnded.set(true);
    graph.abort(cause);
  }

  /// Stops whatever still runs, waits for it, and frees everything.
  @Override
  public void close() {
    abort(SluiceException.statementClosed());
    graph.free();
  }

  private void fail(Throwable failure) {
    if (!hasEnded.getAndSet(true)) {
      SluiceException cause = SluiceException.from(failure);
      // After the writes, only the coordinator knows whether the statement has committed.
      if (!hasOutcome.getAndSet(true)) {
        abort(cause);
      }
      onFailure.accept(cause);
    }
  }
}
