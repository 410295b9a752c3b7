package io.sluice.exec.query;

import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exec.pipeline.ChunkScan;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.FirstRowsScan;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// Connects the operators that count rows in their order.
record SequenceWiring(QueryGraph graph) {
  /// Roughly what a row weighs, to keep a small LIMIT from prefetching a whole budget.
  private static final long GUESSED_ROW_BYTES = 64;

  Flow limit(Plan.Limit node, Flow rows) {
    double wantedBytes = ((double) node.count() + node.offset() + 1) * GUESSED_ROW_BYTES;
    Budget budget = graph.settings.budget().waitingAt((long) wantedBytes);
    if (isSpread(node) && graph.orders.mustKeep(node.input())) {
      return firstOfThisNode(node, rows, budget);
    }
    return inSequence(node, rows, budget, Route.Ending.STOPS_EARLY, node.offset(), node.count());
  }

  /// The rows keep their place among those of the other nodes, for the final limit to count.
  private Flow firstOfThisNode(Plan.Limit node, Flow rows, Budget budget) {
    Exchange exchange = graph.newExchange(budget);
    rows.endAt(new ExchangeOutlet(exchange), Intake.BATCHED, Route.Ending.STOPS_EARLY);
    Route reader =
        graph.add(
            new Route(
                rows.laneCount(),
                _ -> new FirstRowsScan(exchange.subscribe(ScanMode.RELAY), node.count())));
    reader.feeders.addAll(rows.routes());
    return new Flow(reader, rows.columns());
  }

  private boolean isSpread(Plan node) {
    return graph.nodes(graph.siteOf(node)).size() > 1;
  }

  Flow rowNumber(Plan.RowNumber node, Flow rows) {
    if (isSpread(node)) {
      return new SpreadNumbering(graph, node).flow(rows);
    }
    Flow input =
        inSequence(
            node, rows, graph.settings.budget(), Route.Ending.REFUSES_PUSH, 0, Plan.UNLIMITED);
    List<Column> output = new ArrayList<>(input.columns());
    output.add(node.column());
    return input.through(RowNumberStage::new, output);
  }

  /// Has one task read rows in their order, which many tasks compute.
  private Flow inSequence(
      Plan.Unary node, Flow input, Budget budget, Route.Ending ending, long offset, long count) {
    Exchange exchange = graph.buffer(node.input(), input, budget, ending);
    Route reader =
        graph.add(
            new Route(1, _ -> new ChunkScan(exchange.subscribe(ScanMode.CHUNK), offset, count)));
    reader.feeders.addAll(input.routes());
    reader.isSequential = true;
    reader.maxTasks = 1;
    return new Flow(reader, input.columns());
  }
}
