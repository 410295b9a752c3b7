package io.sluice.exec.aggregate;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.expr.Evaluator;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Turns groups into an aggregate's output columns. Averages and narrower sums are ordinary
/// expressions over the totals, so they round and fail as the operators do.
final class GroupOutput {
  private final boolean isPartial;
  private final int[] partialColumns;
  private final List<CompiledExpr> outputs = new ArrayList<>();

  GroupOutput(Plan.Aggregate node, StateLayout layout, QueryContext query) {
    isPartial = node.phase() == Plan.Phase.PARTIAL;
    partialColumns = layout.partialColumns();
    if (isPartial) {
      return;
    }
    Ids ids = new Ids();
    List<Column> totals =
        layout.types().stream().map(type -> ids.newColumn("total", type)).toList();
    for (Column key : totals.subList(0, node.keys().size())) {
      outputs.add(CompiledExpr.compile(key.ref(), totals, query));
    }
    for (int call = 0; call < node.calls().size(); call++) {
      List<Expr> folds =
          layout.slotsOfCall(call).stream()
              .<Expr>map(slot -> totals.get(slot.firstColumn()).ref())
              .toList();
      outputs.add(CompiledExpr.compile(result(node.calls().get(call), folds), totals, query));
    }
  }

  boolean isPartial() {
    return isPartial;
  }

  /// What the partial phase puts out for keys and states.
  Chunk partialOutput(Chunk states) {
    return states.select(partialColumns);
  }

  /// One task's way to read a table's groups.
  RangeSource.Slicer newSlicer(GroupTable table, TaskContext task) {
    if (isPartial) {
      return (from, count) -> partialOutput(table.states(from, count, task.scratch()));
    }
    List<Evaluator> evaluators = outputs.stream().map(output -> output.newEvaluator(task)).toList();
    return (from, count) -> {
      Chunk totals = table.totals(from, count, task.scratch());
      Vector[] columns = new Vector[evaluators.size()];
      Arrays.setAll(columns, column -> evaluators.get(column).evaluate(totals));
      return new Chunk(columns, count);
    };
  }

  private static Expr result(AggregateCall call, List<Expr> folds) {
    Expr total = folds.getFirst();
    SqlType type = call.output().type();
    if (folds.size() == 1) {
      return total.type().equals(type) ? total : new Expr.Cast(total, type, false, call.position());
    }
    SqlType countType = type.kind() == TypeKind.NUMERIC ? SqlType.numeric(19, 0) : SqlType.DOUBLE;
    return new Expr.Call(
        new FunctionId("/", List.of(type.kind(), countType.kind())),
        List.of(total, new Expr.Cast(folds.getLast(), countType, false, call.position())),
        type,
        Volatility.IMMUTABLE,
        call.position());
  }
}
