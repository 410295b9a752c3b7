package io.sluice.exec.query;

import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.Sink;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import java.util.List;

/// Ends flows in tables, files and the client's result.
final class WriteWiring {
  private final QueryGraph graph;

  WriteWiring(QueryGraph graph) {
    this.graph = graph;
  }

  /// A table's writer never waits for the frontier: it tags runs of rows with their batch index.
  Flow insert(Plan.Insert insert, Flow unchecked) {
    Flow input = CheckOperator.above(unchecked, insert, graph.workers);
    Sink writer = graph.services.tableWriter(graph.operator(insert), insert.table(), graph.workers);
    Intake intake = graph.orders.mustKeep(insert.input()) ? Intake.BATCHED : Intake.UNORDERED;
    if (!insert.returning()) {
      write(
          counted(insert, input.select(insert.columns())),
          Outlet.of(writer),
          intake,
          Route.Ending.ACCEPTS_PUSH);
      return nothing(insert);
    }
    int[] stored = insert.columns().stream().mapToInt(input.columns()::indexOf).toArray();
    Buffer returned = new Buffer(graph.newExchange(graph.settings.budget()), intake);
    FanOut both =
        new FanOut(
                _ ->
                    (_, chunk, stages) -> {
                      stages.getFirst().push(chunk.select(stored));
                      stages.getLast().push(chunk);
                    })
            .add(Outlet.of(writer))
            .add(new ExchangeOutlet(returned.exchange()));
    write(input, both, intake, Route.Ending.ACCEPTS_PUSH);
    return readBack(returned, input);
  }

  Flow readBack(Buffer returned, Flow written) {
    Route reader =
        graph.add(
            graph.runsHere(Site.COORDINATOR)
                ? new Route(1, returned::source)
                : new Route(written.laneCount(), returned::relay));
    reader.feeders.addAll(written.routes());
    return new Flow(reader, written.columns());
  }

  Flow export(Plan.Export export, Flow input) {
    new ExportWiring(graph, this).export(export, input);
    return nothing(export);
  }

  /// The collector is batch-aware only for ordered, indexed input, and only then takes pushed rows.
  Flow output(Plan.Output output, Flow input) {
    Flow rows = counted(output, input.decompressed().select(output.output()));
    Intake intake = rows.intakeOfExchange(graph.orders.mustKeep(output.input()));
    Exchange exchange = graph.newExchange(graph.settings.resultBudget());
    Gate computed =
        rows.endAt(
            new ExchangeOutlet(exchange),
            intake,
            intake == Intake.BATCHED ? Route.Ending.ACCEPTS_PUSH : Route.Ending.REFUSES_PUSH);
    // An error in any row must be known before the statement commits.
    boolean mustComplete = Plans.writes(output);
    if (mustComplete) {
      graph.writes().add(computed);
    }
    boolean isHeld = mustComplete || graph.settings.runsOnCaller();
    graph.setResult(
        new ResultCursor(
            isHeld ? exchange.hold(ScanMode.CHUNK) : exchange.subscribe(ScanMode.CHUNK)));
    return nothing(output);
  }

  /// Ends the flow at an outlet that must finish before the statement commits.
  void write(Flow rows, Outlet outlet, Intake intake, Route.Ending ending) {
    graph.writes().add(rows.endAt(outlet, intake, ending));
  }

  Flow counted(Plan node, Flow rows) {
    return graph.profiler().counted(node, rows);
  }

  Flow nothing(Plan root) {
    return new Flow(List.of(), root.output());
  }
}
