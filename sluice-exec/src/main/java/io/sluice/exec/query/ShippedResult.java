package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The coordinator's part of a query that one data node runs whole. The client reads the gather's
/// own exchange, so no task runs here and the rows are handed over only once.
public final class ShippedResult {
  private final QueryGraph graph;
  private final StreamWiring streams;

  ShippedResult(QueryGraph graph, StreamWiring streams) {
    this.graph = graph;
    this.streams = streams;
  }

  /// The gather at the top of such a query. What a write returns must be complete before the
  /// commit, and so takes the usual way.
  public static Optional<Plan.Stream> gatherOf(Plan root) {
    return root instanceof Plan.Output(Plan.Stream stream, _, _)
            && stream.senders() == Site.ONE_NODE
            && stream.routing().reads().isEmpty()
            && Plans.preorder(stream.input()).stream()
                .noneMatch(node -> node instanceof Plan.Write || node instanceof Plan.Stream)
        ? Optional.of(stream)
        : Optional.empty();
  }

  /// Returns false if the plan is of another kind, or this is not the coordinator.
  boolean tryBuild() {
    if (!graph.runsHere(Site.COORDINATOR)
        || graph.settings.nodes().size() != 1
        || graph.settings.isProfiled()) {
      return false;
    }
    Optional<Plan.Stream> gather = gatherOf(graph.root);
    gather.ifPresent(this::build);
    return gather.isPresent();
  }

  private void build(Plan.Stream gather) {
    Exchange inbox = streams.inbox(gather, graph.settings.nodes(), graph.settings.resultBudget());
    List<Column> sent = streams.sentColumns(gather);
    int[] all = IntStream.range(0, sent.size()).toArray();
    int[] shown = graph.root.output().stream().mapToInt(sent::indexOf).toArray();
    Scratch scratch = new Scratch(graph.services.memory());
    graph.onFree(scratch::close);
    int start = scratch.mark();
    graph.setResult(
        new ResultCursor(
            graph.settings.runsOnCaller()
                ? inbox.hold(ScanMode.CHUNK)
                : inbox.subscribe(ScanMode.CHUNK),
            chunk -> {
              scratch.release(start);
              return chunk.decompress(all, scratch).select(shown);
            }));
  }
}
