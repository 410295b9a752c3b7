package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.pipeline.OptionalSource;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.skew.HotKeys;
import io.sluice.exec.skew.KeyColumns;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/// Joins the probe rows of hot keys, wherever they were spread. The owner of each such key copies
/// its build rows to every node, which makes a second, small hash table of them.
///
/// The first table is never changed, so it and its filter are ready before any hot key is known.
record HotKeyJoin(
    QueryGraph graph, StreamWiring streams, Plan.Join node, JoinStream probe, JoinStream build) {
  private static final int COPIES_CHANNEL = 1;

  /// @param built opens when the first table is complete
  List<Route> routes(HashJoin first, Gate built, List<Column> output) {
    Channel hotRows = probe.hotKeys.hotRows;
    if (hotRows == null) {
      return List.of();
    }
    BooleanSupplier isSplit = () -> !probe.hotKeys.keys().isEmpty();
    List<Column> left = graph.needed.of(node.left());
    List<Column> right = first.buildColumns();
    HashJoin second =
        new HashJoin(
            withoutTrailingRows(),
            left,
            right,
            output,
            false,
            graph.newWorkArea(node),
            graph.workers);

    Channel copies = new Channel(graph, streams, build.stream, COPIES_CHANNEL, false);
    sendCopies(first, built, copies);
    Gate copied =
        graph
            .profiler()
            .counted(
                build.stream,
                new Flow(copies.newReceiver(isSplit).after(probe.hotKeys.frozen), right))
            .decompressed()
            .endAt(Outlet.of(second.buildSink()), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);

    Route route = hotRows.newReceiver(isSplit).after(copied);
    route.branch.ended().whenOpen(second::close);
    return graph
        .profiler()
        .counted(probe.stream, new Flow(route, left))
        .decompressed(JoinWiring.compared(node))
        .through(second.probe(), output)
        .routes();
  }

  /// The first table puts out the unmatched build rows. It has met a probe row of each hot key.
  private Plan.Join withoutTrailingRows() {
    JoinKind kind =
        switch (node.kind()) {
          case RIGHT -> JoinKind.INNER;
          case FULL -> JoinKind.LEFT;
          default -> node.kind();
        };
    return new Plan.Join(
        kind, node.left(), node.right(), node.keys(), node.residual(), node.mark());
  }

  private void sendCopies(HashJoin first, Gate built, Channel copies) {
    List<Column> columns = first.buildColumns();
    KeyColumns keys = new KeyColumns(columns, build.stream.routing().reads(), List.of(), columns);
    FanOut everywhere = new FanOut();
    copies.outboxes().forEach(everywhere::add);
    Route route =
        new Route(
            1, _ -> new OptionalSource(this::ownsHotKey, new MorselFeed(first::buildRows, null)));
    new Flow(graph.add(route).after(built).after(probe.hotKeys.frozen), columns)
        .through((task, next) -> hotRowsOnly(keys.newReader(), task.scratch(), next), columns)
        .endAt(everywhere, Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);
  }

  private boolean ownsHotKey() {
    HotKeys hot = probe.hotKeys.keys();
    return IntStream.range(0, hot.size())
        .anyMatch(key -> graph.services.shards().nodeOf(hot.hash(key)) == graph.services.node());
  }

  private Stage hotRowsOnly(KeyColumns.Reader keys, Scratch scratch, Stage following) {
    HotKeys hot = probe.hotKeys.keys();
    return new ForwardingStage(following) {
      @Override
      public void push(Chunk chunk) {
        long[] hashes = keys.hashes(chunk, scratch);
        int[] rows = scratch.ints(chunk.rowCount());
        int count = 0;
        for (int row = 0; row < chunk.rowCount(); row++) {
          rows[count] = row;
          count += hot.contains(hashes[row]) ? 1 : 0;
        }
        if (count > 0) {
          next.push(chunk.gather(rows, count, scratch));
        }
      }
    };
  }
}
