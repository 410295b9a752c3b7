package io.sluice.exec.query;

import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Subscription;
import io.sluice.exec.pipeline.ChunkScan;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.OptionalSource;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;

/// Rows that a stream keeps back for now. Writing them never waits, and spools what does not fit.
final class SetAside {
  private static final long NO_LIMIT = Long.MAX_VALUE / 4;

  private final QueryGraph graph;
  private final long residentBytes;
  private final Exchange exchange;
  private final Subscription subscription;
  private final Outlet outlet;
  private volatile boolean hasRows;

  SetAside(QueryGraph graph, Plan.Stream stream) {
    this.graph = graph;
    residentBytes = graph.settings.budget().residentBytes();
    exchange = graph.newExchange(new Budget(NO_LIMIT, NO_LIMIT, residentBytes));
    subscription = exchange.hold(ScanMode.CHUNK);
    outlet = new ExchangeOutlet(exchange);
    graph.profiler().counter(stream, "Spooled Bytes", () -> exchange.usage().spooledBytes());
  }

  Stage newStage(TaskContext task) {
    Stage writer = outlet.newStage(task);
    return chunk -> {
      hasRows = true;
      writer.push(chunk);
      exchange.spoolDownTo(residentBytes);
    };
  }

  /// No more rows will be written.
  void finish() {
    exchange.writer().finish();
  }

  /// A route that must not start before the first row is written, if there will be one.
  Route newReader() {
    return graph.add(
        new Route(1, _ -> new OptionalSource(() -> hasRows, new ChunkScan(subscription))));
  }
}
