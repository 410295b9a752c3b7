package io.sluice.exec.expr;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.List;

/// Computes a column for each expression. A column that passes through is not copied.
public final class ProjectOperator implements Operator {
  private final Program program;

  public ProjectOperator(List<Expr> values, List<Column> input, QueryContext query) {
    program = Program.compile(values, input, query);
  }

  @Override
  public Stage newStage(TaskContext task, Stage next) {
    Workspace workspace = Workspace.of(task);
    return new ForwardingStage(next) {
      @Override
      public void push(Chunk chunk) {
        Rows rows = program.rows(chunk, workspace);
        Vector[] columns = new Vector[program.roots().size()];
        for (int i = 0; i < columns.length; i++) {
          if (!(program.roots().get(i) instanceof Node.Input)) {
            columns[i] = program.roots().get(i).evaluate(rows);
          }
        }
        // These come last, so that text which has been decompressed goes on in that form.
        for (int i = 0; i < columns.length; i++) {
          if (program.roots().get(i) instanceof Node.Input(int slot)) {
            columns[i] = rows.stored(slot);
          }
        }
        next.push(new Chunk(columns, chunk.rowCount()));
      }
    };
  }
}
