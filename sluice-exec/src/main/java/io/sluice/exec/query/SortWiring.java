package io.sluice.exec.query;

import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.sort.Sorter;
import io.sluice.exec.spi.ColumnCutoff;
import io.sluice.exec.spi.Cutoff;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Connects a sort to its input. One with a limit tells the scan or the aggregate below it which
/// rows it has no more use for.
final class SortWiring {
  private final QueryGraph graph;
  private final Plan.Sort node;
  private @Nullable Cutoff cutoff;

  SortWiring(QueryGraph graph, Plan.Sort node) {
    this.graph = graph;
    this.node = node;
  }

  /// Comes before the input is built.
  void pushCutoff(BiConsumer<Plan, ColumnCutoff> toSource) {
    if (node.keys().isEmpty()
        || node.limit() > Sorter.MAX_TOP_ROWS
        || !graph.settings.tuning().runtimeFilter()) {
      return;
    }
    Column column = node.keys().getFirst().column();
    Plan below = node.input();
    while (column.type().comparesAsLong()) {
      Column key = column;
      switch (below) {
        case Plan.Filter(var input, var predicate) when !Exprs.isVolatile(predicate) ->
            below = input;
        case Plan.Project project
            when project.assignments().stream().noneMatch(each -> Exprs.isVolatile(each.value()))
                && project.assignments().get(project.output().indexOf(key)).value()
                    instanceof Expr.ColumnRef(Column source) -> {
          column = source;
          below = project.input();
        }
        case Plan.Scan _, Plan.Aggregate _ -> {
          cutoff = new Cutoff(node.keys().getFirst());
          toSource.accept(below, new ColumnCutoff(column, cutoff));
          return;
        }
        default -> {
          return;
        }
      }
    }
  }

  Flow flow(Flow rows) {
    Flow input = rows.decompressed();
    Sorter sorter =
        new Sorter(
            node.keys(), node.limit(), input.columns(), graph.newWorkArea(node), graph.workers);
    Gate done =
        input.endAt(Outlet.of(sorter.sink(cutoff)), Intake.UNORDERED, Route.Ending.REFUSES_PUSH);
    Route sorted =
        node.input() instanceof Plan.Stream(_, _, Routing.Range _)
            ? NodeLane.route(graph, sorter::results)
            : Route.of(sorter::results);
    return new Flow(graph.add(sorted.after(done)), input.columns());
  }
}
