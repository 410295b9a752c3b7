package io.sluice.exec.query;

import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Subscription;
import io.sluice.exec.pipeline.ChunkScan;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.Gate;
import io.sluice.plan.Column;
import java.util.List;

/// Rows that wait in a spillable exchange until the nodes have agreed on what to do with them.
///
/// @param complete opens once all are in, whether or not they are still wanted
/// @param reader starts after that, and after whatever else is added to it
record HeldRows(Gate complete, Route reader, List<Column> columns) {
  static HeldRows of(QueryGraph graph, Flow input) {
    Exchange exchange = graph.newExchange(graph.settings.budget());
    Subscription subscription = exchange.hold(ScanMode.CHUNK);
    Gate complete =
        input.endAt(
            ExchangeOutlet.outlastingReaders(exchange),
            Intake.UNORDERED,
            Route.Ending.ACCEPTS_PUSH);
    Route reader = graph.add(new Route(1, _ -> new ChunkScan(subscription)).after(complete));
    return new HeldRows(complete, reader, input.columns());
  }

  Flow after(Gate gate) {
    return new Flow(reader.after(gate), columns);
  }
}
