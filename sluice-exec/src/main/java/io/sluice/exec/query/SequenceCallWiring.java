package io.sluice.exec.query;

import io.sluice.exec.expr.ProjectOperator;
import io.sluice.exec.expr.RowByRow;
import io.sluice.exec.spi.Operator;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.function.SequenceCalls;
import java.util.List;

/// Connects a projection that calls sequences. One task computes it, in the order of the rows,
/// while many compute what comes before and after.
record SequenceCallWiring(QueryGraph graph) {
  Flow project(Plan.Project project, Flow input) {
    List<Column> needed = graph.needed.of(project);
    List<Plan.Assignment> computed =
        project.assignments().stream()
            .filter(each -> needed.contains(each.column()) || SequenceCalls.occurIn(each.value()))
            .toList();
    List<Expr> values = computed.stream().map(Plan.Assignment::value).toList();
    List<Column> output = computed.stream().map(Plan.Assignment::column).toList();
    boolean interfere = SequenceCalls.interfere(values);
    Operator operator = new ProjectOperator(values, input.columns(), graph.workers);
    if (interfere) {
      operator = new RowByRow(operator, Column.types(output));
    }
    Flow rows = input.decompressed();
    if (graph.settings.runsOnCaller() || !interfere && !graph.orders.mustKeep(project.input())) {
      return rows.through(operator, output);
    }
    Flow inOrder = buffered(project.input(), rows);
    inOrder.routes().getFirst().maxTasks = 1;
    return buffered(project, inOrder.through(operator, output));
  }

  private Flow buffered(Plan node, Flow rows) {
    Intake intake = rows.intakeOfExchange(graph.orders.mustKeep(node));
    Buffer buffer =
        new Buffer(
            graph.buffer(node, rows, graph.settings.budget(), Route.Ending.REFUSES_PUSH), intake);
    Route reader = graph.add(new Route(1, buffer::source));
    reader.feeders.addAll(rows.routes());
    reader.isSequential = intake == Intake.SERIAL;
    return new Flow(reader, rows.columns());
  }
}
