package io.sluice.exec.query;

import io.sluice.exec.pipeline.ExchangeOutlet;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;

/// Connects a delete to the rows that name what it removes.
record DeleteWiring(QueryGraph graph) {
  /// The rows that it returns wait in an exchange, so that it ends whether or not they are read.
  Flow flow(Plan.Delete delete, Flow input) {
    WriteWiring writes = new WriteWiring(graph);
    int idColumn = input.columns().indexOf(delete.rowId());
    Flow deleted =
        input.through(
            (task, next) ->
                new DeleteStage(
                    idColumn,
                    delete.repeats(),
                    graph.services.newDeleter(delete.table()),
                    task.scratch(),
                    next),
            input.columns());
    if (delete == Plans.countedWrite(graph.root)) {
      deleted = deleted.countedBy(graph.writtenRows());
    }
    if (!delete.returning()) {
      writes.write(
          writes.counted(delete, deleted),
          Outlet.of(_ -> _ -> {}),
          Intake.UNORDERED,
          Route.Ending.ACCEPTS_PUSH);
      return writes.nothing(delete);
    }
    deleted = deleted.select(graph.needed.of(delete));
    Intake intake = graph.orders.mustKeep(delete) ? Intake.BATCHED : Intake.UNORDERED;
    Buffer returned = new Buffer(graph.newExchange(graph.settings.budget()), intake);
    writes.write(
        deleted,
        ExchangeOutlet.outlastingReaders(returned.exchange()),
        intake,
        Route.Ending.ACCEPTS_PUSH);
    return writes.readBack(returned, deleted);
  }
}
