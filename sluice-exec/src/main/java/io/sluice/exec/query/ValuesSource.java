package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import java.util.Arrays;
import java.util.List;

/// The rows of a `VALUES` list.
final class ValuesSource extends ComputedSource {
  private static final Chunk ONE_ROW = new Chunk(new Vector[0], 1);

  private final Plan.Values values;

  ValuesSource(Plan.Values values) {
    super(values.rows().size());
    this.values = values;
  }

  @Override
  Chunk rows(long first, int count, TaskContext task) {
    VectorBuilder[] builders = new VectorBuilder[values.output().size()];
    Arrays.setAll(
        builders,
        column -> VectorBuilder.of(values.output().get(column).type(), task.scratch(), count));
    for (List<Expr> row : values.rows().subList((int) first, (int) first + count)) {
      for (int column = 0; column < builders.length; column++) {
        if (row.get(column) instanceof Expr.Literal literal) {
          builders[column].appendValue(literal.value());
        } else {
          builders[column].append(
              CompiledExpr.compile(row.get(column), List.of(), task.query())
                  .newEvaluator(task)
                  .evaluate(ONE_ROW),
              0,
              1);
        }
      }
    }
    Vector[] columns = new Vector[builders.length];
    Arrays.setAll(columns, column -> builders[column].build());
    return new Chunk(columns, count);
  }
}
