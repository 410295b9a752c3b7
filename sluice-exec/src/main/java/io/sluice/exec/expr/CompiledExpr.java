package io.sluice.exec.expr;

import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.List;

/// An expression without subqueries, ready to run. Thread-safe.
public final class CompiledExpr {
  private final Program program;

  private CompiledExpr(Program program) {
    this.program = program;
  }

  /// The input lists the columns of the chunks to come.
  public static CompiledExpr compile(Expr expr, List<Column> input, QueryContext query) {
    return new CompiledExpr(Program.compile(List.of(expr), input, query));
  }

  public Evaluator newEvaluator(TaskContext task) {
    return new Evaluator(program, Workspace.of(task));
  }
}
