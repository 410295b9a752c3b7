package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spill.WorkArea;
import io.sluice.exec.window.PartitionTotals;
import io.sluice.exec.window.Window;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.WindowCall;
import io.sluice.plan.WindowKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Connects a window operator to its input and, if it spans them, to the other nodes.
final class WindowWiring {
  private final QueryGraph graph;
  private final @Nullable ChunkAgreement others;

  private WindowWiring(QueryGraph graph, @Nullable ChunkAgreement others) {
    this.graph = graph;
    this.others = others;
  }

  /// `filterAbove` is the predicate of a filter that takes the window's rows, or TRUE.
  static Flow flow(QueryGraph graph, Plan.Window node, Site site, Expr filterAbove, Flow input) {
    List<Column> output = graph.needed.of(node);
    List<WindowCall> calls =
        node.calls().stream().filter(call -> output.contains(call.output())).toList();
    Plan.Window needed =
        WindowKeys.withoutConstants(
            new Plan.Window(node.input(), node.partition(), node.order(), node.sequence(), calls));
    if (calls.isEmpty() && !needed.partition().isEmpty()) {
      return input;
    }
    boolean spansNodes = graph.nodes(site).size() > 1 && WindowKeys.spansNodes(node);
    WindowWiring wiring =
        new WindowWiring(graph, spansNodes ? new ChunkAgreement(graph, node, "totals") : null);
    return PartitionTotals.suits(needed)
        ? wiring.joined(needed, output, input, () -> graph.newWorkArea(node))
        : wiring.sorted(needed, output, filterAbove, input, graph.newWorkArea(node));
  }

  private Flow sorted(
      Plan.Window node, List<Column> output, Expr filterAbove, Flow input, WorkArea area) {
    Window window =
        new Window(node, output, literals(node), filterAbove, others, area, graph.workers);
    Gate done = drain(input.select(window.input()).decompressed(), window.sink());
    return new Flow(afterAllNodes(rows(window::results).after(done)), output);
  }

  private Flow joined(Plan.Window node, List<Column> output, Flow input, Supplier<WorkArea> areas) {
    PartitionTotals window =
        new PartitionTotals(node, output, others, graph.workers, areas.get(), areas.get());
    HashJoin join = window.join();
    Gate done = drain(input.select(window.input()).decompressed(), window.sink());
    Route totals = afterAllNodes(graph.add(Route.of(window::totals).after(done)));
    Route rows = rows(window::rows).after(drain(new Flow(totals, List.of()), join.buildSink()));
    rows.branch.append(join.probe());
    Gate.whenAllOpen(List.of(rows.branch.ended()), join::close);
    return new Flow(rows, output);
  }

  private Route rows(Supplier<MorselSource> morsels) {
    return graph.add(others == null ? Route.of(morsels) : NodeLane.route(graph, morsels));
  }

  private Route afterAllNodes(Route route) {
    return others == null ? route : route.after(others.reached());
  }

  private static Gate drain(Flow rows, Sink sink) {
    return rows.endAt(Outlet.of(sink), Intake.UNORDERED, Route.Ending.REFUSES_PUSH);
  }

  /// The columns that a projection below fills with a literal, as it does for most offsets.
  private static Map<Column, Expr.Literal> literals(Plan.Window node) {
    Map<Column, Expr.Literal> literals = new HashMap<>();
    for (Column column : node.reads()) {
      if (WindowKeys.constant(node.input(), column) instanceof Expr.Literal literal) {
        literals.put(column, literal);
      }
    }
    return literals;
  }
}
