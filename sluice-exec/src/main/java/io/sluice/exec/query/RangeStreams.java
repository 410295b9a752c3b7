package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.KeySample;
import io.sluice.exec.sort.RangeBounds;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/// Sends rows to the nodes that own their ranges.
///
///     input ─▶ sample ─▶ held rows ────────────────▶ router
///                 └─▶ summary ─▶ agreement ─▶ bounds ──┘
record RangeStreams(QueryGraph graph, StreamWiring streams) {
  void send(Plan.Stream stream, List<SortKey> keys, Flow input) {
    List<Column> keyColumns = RangeBounds.columns(keys);
    int rangeCount = graph.nodes(Site.ALL_NODES).size();
    KeySample sample = new KeySample(keys, input.columns(), rangeCount);
    HeldRows held = HeldRows.of(graph, sampled(input.decompressed(keyColumns), sample));

    Gate summarized;
    Function<TaskContext, List<Chunk>> summaries;
    if (stream.senders() == Site.ALL_NODES) {
      ChunkAgreement agreement = shareSummaries(stream, sample, held.complete());
      summarized = agreement.reached();
      summaries = _ -> agreement.told().stream().map(List::getFirst).toList();
    } else {
      summarized = held.complete();
      summaries = task -> List.of(sample.summarize(sample.rowCount(), 0.5, task));
    }
    CompletableFuture<RangeBounds> bounds = new CompletableFuture<>();
    Gate bounded =
        step(
            summarized,
            task ->
                bounds.complete(new RangeBounds(keys, summaries.apply(task), rangeCount, task)));

    int[] keyIndexes = Rows.positions(keyColumns, input.columns());
    int[] sentIndexes = Rows.positions(streams.sentColumns(stream), input.columns());
    streams.route(
        stream,
        held.after(bounded),
        task -> new RangeRouter(bounds.resultNow(), keyIndexes, sentIndexes, task.scratch()));
  }

  /// The nodes first count their rows, so that each can send its share of a fixed number of keys.
  private ChunkAgreement shareSummaries(Plan.Stream stream, KeySample sample, Gate sampled) {
    Agreement counts = new Agreement(graph, stream, "rows");
    step(
        sampled,
        _ -> counts.contribute(ByteBuffer.allocate(Long.BYTES).putLong(sample.rowCount()).array()));

    ChunkAgreement summaries = new ChunkAgreement(graph, stream, "keys");
    double phase = (summaries.ownPlace() + 0.5) / graph.nodes(Site.ALL_NODES).size();
    step(
        counts.reached(),
        task -> {
          long total =
              counts.findings().stream().mapToLong(count -> ByteBuffer.wrap(count).getLong()).sum();
          summaries.tell(List.of(sample.summarize(total, phase, task)));
        });
    return summaries;
  }

  private static Flow sampled(Flow input, KeySample sample) {
    return input.through(
        (task, following) -> {
          Stage sampler = sample.newStage(task);
          return new ForwardingStage(following) {
            @Override
            public void push(Chunk chunk) {
              sampler.push(chunk);
              next.push(chunk);
            }
          };
        },
        input.columns());
  }

  /// Runs the work in a task once the gate is open, even if the rows are no longer wanted.
  private Gate step(Gate ready, Consumer<TaskContext> work) {
    Sink sink =
        new Sink() {
          @Override
          public Stage newStage(TaskContext task) {
            return _ -> {};
          }

          @Override
          public void finish(TaskContext task) {
            work.accept(task);
          }
        };
    Route nothing = graph.add(Route.of(() -> new ChunkList(List.of(), () -> {})).after(ready));
    return new Flow(nothing, List.of())
        .endAt(Outlet.of(sink), Intake.UNORDERED, Route.Ending.REFUSES_PUSH);
  }
}
