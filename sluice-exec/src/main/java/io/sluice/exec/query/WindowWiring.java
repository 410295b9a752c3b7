package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.window.PartitionTotals;
import io.sluice.exec.window.Window;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.WindowCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Connects a window operator to its input.
final class WindowWiring {
  private WindowWiring() {}

  static Flow flow(QueryGraph graph, Plan.Window node, Site site, Expr filterAbove, Flow input) {
    return flow(graph, node, filterAbove, input);
  }

  /// `filterAbove` is the predicate of a filter that takes the window's rows, or TRUE.
  static Flow flow(QueryGraph graph, Plan.Window node, Expr filterAbove, Flow input) {
    List<Column> output = graph.needed.of(node);
    List<WindowCall> calls =
        node.calls().stream().filter(call -> output.contains(call.output())).toList();
    if (calls.isEmpty() && !node.partition().isEmpty()) {
      return input;
    }
    Plan.Window needed =
        new Plan.Window(node.input(), node.partition(), node.order(), node.sequence(), calls);
    if (PartitionTotals.suits(needed)) {
      return joined(graph, new PartitionTotals(needed, output, graph.workers), input, output);
    }
    Window window = new Window(needed, output, literals(node), filterAbove, graph.workers);
    Gate done = drain(input.select(window.input()).decompressed(), window.sink());
    return new Flow(graph.add(Route.of(window::results).after(done)), output);
  }

  private static Flow joined(
      QueryGraph graph, PartitionTotals window, Flow input, List<Column> output) {
    HashJoin join = window.join();
    Gate done = drain(input.select(window.input()).decompressed(), window.sink());
    Gate built =
        drain(
            new Flow(graph.add(Route.of(window::totals).after(done)), List.of()), join.buildSink());
    Route rows = graph.add(Route.of(window::rows).after(built));
    rows.branch.append(join.probe());
    Gate.whenAllOpen(List.of(rows.branch.ended()), join::close);
    return new Flow(rows, output);
  }

  private static Gate drain(Flow rows, Sink sink) {
    return rows.endAt(Outlet.of(sink), Intake.UNORDERED, Route.Ending.REFUSES_PUSH);
  }

  /// The columns that a projection below fills with a literal, as it does for most offsets.
  private static Map<Column, Expr.Literal> literals(Plan.Window node) {
    Plan below = node.input();
    while (below instanceof Plan.Window || below instanceof Plan.Stream) {
      below = below.inputs().getFirst();
    }
    Map<Column, Expr.Literal> literals = new HashMap<>();
    if (below instanceof Plan.Project project) {
      for (Plan.Assignment assignment : project.assignments()) {
        if (assignment.value() instanceof Expr.Literal literal) {
          literals.put(assignment.column(), literal);
        }
      }
    }
    return literals;
  }
}
