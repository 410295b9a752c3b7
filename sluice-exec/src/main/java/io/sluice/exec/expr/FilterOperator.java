package io.sluice.exec.expr;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.List;

/// Passes on some of the columns of the rows where a predicate is true.
public final class FilterOperator implements Operator {
  private final CompiledExpr predicate;
  private final int[] outputIndexes;

  public FilterOperator(
      Expr predicate, List<Column> input, List<Column> output, QueryContext query) {
    this.predicate = CompiledExpr.compile(predicate, input, query);
    outputIndexes = output.stream().mapToInt(input::indexOf).toArray();
  }

  @Override
  public Stage newStage(TaskContext task, Stage next) {
    Evaluator evaluator = predicate.newEvaluator(task);
    return new ForwardingStage(next) {
      @Override
      public void push(Chunk chunk) {
        int[] selected = task.scratch().ints(chunk.rowCount());
        int count = evaluator.select(chunk, selected);
        if (count == chunk.rowCount()) {
          next.push(chunk.select(outputIndexes));
        } else if (count > 0) {
          next.push(chunk.select(outputIndexes).gather(selected, count, task.scratch()));
        }
      }
    };
  }
}
