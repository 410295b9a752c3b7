package io.sluice.exec.query;

import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.window.Window;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Connects a window operator to its input.
final class WindowWiring {
  private WindowWiring() {}

  /// `filterAbove` is the predicate of a filter that takes the window's rows, or TRUE.
  static Flow flow(QueryGraph graph, Plan.Window node, Expr filterAbove, Flow input) {
    List<Column> output = graph.needed.of(node);
    Window window = new Window(node, output, literals(node), filterAbove, graph.workers);
    Gate done =
        input
            .select(window.input())
            .decompressed()
            .endAt(Outlet.of(window.sink()), Intake.UNORDERED, Route.Ending.REFUSES_PUSH);
    return new Flow(graph.add(Route.of(window::results).after(done)), output);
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
