package io.sluice.exec.query;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.expr.Evaluator;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.RowChecks;
import java.util.List;
import java.util.stream.IntStream;

/// Raises 23514 for the first row that breaks one of a table's checks.
final class CheckOperator implements Operator {
  private final Plan.Insert insert;
  private final int[] stored;
  private final List<CompiledExpr> violations;

  private CheckOperator(Plan.Insert insert, List<Column> input, QueryContext query) {
    this.insert = insert;
    stored = insert.columns().stream().mapToInt(input::indexOf).toArray();
    violations =
        insert.checks().rules().stream()
            .map(rule -> CompiledExpr.compile(rule.violation(), insert.checks().row(), query))
            .toList();
  }

  static Flow above(Flow rows, Plan.Insert insert, QueryContext query) {
    RowChecks checks = insert.checks();
    if (checks.rules().isEmpty()) {
      return rows;
    }
    return rows.through(new CheckOperator(insert, rows.columns(), query), rows.columns());
  }

  @Override
  public Stage newStage(TaskContext task, Stage following) {
    List<Evaluator> evaluators = violations.stream().map(each -> each.newEvaluator(task)).toList();
    return new ForwardingStage(following) {
      @Override
      public void push(Chunk chunk) {
        Chunk rows = chunk.select(stored);
        int[] selected = task.scratch().ints(rows.rowCount());
        int firstRow = rows.rowCount();
        String message = null;
        for (int i = 0; i < evaluators.size(); i++) {
          if (evaluators.get(i).select(rows, selected) > 0 && selected[0] < firstRow) {
            firstRow = selected[0];
            message = insert.checks().rules().get(i).message();
          }
        }
        // The writer's error for a NULL comes first, as in PostgreSQL.
        if (message != null && hasForbiddenNull(rows, firstRow)) {
          next.push(chunk);
        }
        if (message != null) {
          throw new SluiceException(SqlState.CHECK_VIOLATION, message);
        }
        next.push(chunk);
      }
    };
  }

  private boolean hasForbiddenNull(Chunk rows, int lastRow) {
    return IntStream.range(0, stored.length)
        .filter(ordinal -> insert.table().columns().get(ordinal).notNull())
        .anyMatch(
            ordinal -> IntStream.rangeClosed(0, lastRow).anyMatch(rows.columns()[ordinal]::isNull));
  }
}
