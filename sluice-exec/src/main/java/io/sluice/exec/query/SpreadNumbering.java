package io.sluice.exec.query;

import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Subscription;
import io.sluice.exec.pipeline.BatchScan;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.ReadValues;
import io.sluice.plan.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// Numbers rows that are spread over the data nodes, and leaves them there.
record SpreadNumbering(QueryGraph graph, Plan.RowNumber node) {
  /// Leaves 2^15 batches for each lane, and 2^24 rows for each batch.
  private static final int MAX_LANE_BITS = 24;

  Flow flow(Flow rows) {
    int laneBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows.laneCount());
    boolean needsCounts =
        !graph.orders.isTotal(node.input())
            || laneBits > MAX_LANE_BITS
            || new ReadValues(graph.root).contains(node.column());
    graph.profiler().detail(node, "Numbering", needsCounts ? "Batch Counts" : "Batch Order");
    Route reader = needsCounts ? counted(rows) : ascending(rows, laneBits);
    reader.feeders.addAll(rows.routes());
    List<Column> output = new ArrayList<>(rows.columns());
    output.add(node.column());
    return new Flow(graph.add(reader), output);
  }

  /// Each node holds its rows until all have told how many each of their batches has.
  private Route counted(Flow rows) {
    Exchange held = graph.newExchange(graph.settings.budget());
    Subscription batches = held.hold(ScanMode.BATCH);
    BatchCounts counts = new BatchCounts();
    Agreement agreement = new Agreement(graph, node, "batch counts");
    rows.endAt(
            counts.before(ExchangeOutlet.outlastingReaders(held)),
            Intake.BATCHED,
            Route.Ending.REFUSES_PUSH)
        .whenOpen(() -> agreement.contribute(counts.encode()));
    int own = graph.nodes(Site.ALL_NODES).indexOf(graph.services.node());
    Supplier<NumberedScan.Numbering> numbering =
        () -> {
          List<NumberedScan.Start> starts = BatchCounts.starts(agreement.findings(), own);
          return (batch, _) -> starts.get((int) batch);
        };
    return new Route(1, _ -> new NumberedScan(new BatchScan(batches), numbering))
        .after(agreement.reached());
  }

  /// Numbers that are only compared may have gaps, so a batch's index serves as their high bits.
  private Route ascending(Flow rows, int laneBits) {
    int bitsOfLane = Long.SIZE - 1 - laneBits;
    int rowBits = Math.ceilDiv(bitsOfLane * 3, 5);
    NumberedScan.Numbering numbering =
        (_, index) ->
            new NumberedScan.Start(
                index,
                ((long) index.lane() << bitsOfLane) + (index.sequence() << rowBits),
                index.sequence() >> (bitsOfLane - rowBits) == 0 ? 1L << rowBits : 0);
    Exchange passing = graph.newExchange(graph.settings.budget());
    rows.endAt(new ExchangeOutlet(passing), Intake.BATCHED, Route.Ending.REFUSES_PUSH);
    return new Route(
        rows.laneCount(),
        _ -> new NumberedScan(new BatchScan(passing.subscribe(ScanMode.RELAY)), () -> numbering));
  }
}
