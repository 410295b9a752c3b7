package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.expr.Evaluator;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Volatility;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/// The formulas of totals and averages. Where they can, they are ordinary expressions, and so round
/// and fail as the operators do.
final class Totals {
  private Totals() {}

  /// The only fold's value, in the call's type.
  static Function<Chunk, Vector> total(AggregateCall call, List<Slot> slots, TaskContext task) {
    Slot slot = slots.getFirst();
    SqlType type = call.output().type();
    if (slot.type().equals(type)) {
      return states -> slot.total(slot.columnsOf(states), task.scratch());
    }
    return evaluate(
        slots, task, totals -> new Expr.Cast(totals.getFirst(), type, false, call.position()));
  }

  /// A sum divided by a count.
  static Function<Chunk, Vector> average(AggregateCall call, List<Slot> slots, TaskContext task) {
    SqlType type = call.output().type();
    if (type.kind().isFloat()) {
      return states -> floatAverages(states, slots.getFirst(), slots.getLast(), task.scratch());
    }
    SqlType countType = type.kind() == TypeKind.NUMERIC ? SqlType.numeric(19, 0) : SqlType.DOUBLE;
    return evaluate(
        slots,
        task,
        totals ->
            operator(
                "/",
                totals.getFirst(),
                new Expr.Cast(totals.getLast(), countType, false, call.position()),
                call.position()));
  }

  /// Its result is of the left operand's kind.
  static Expr operator(String symbol, Expr left, Expr right, Position position) {
    return new Expr.Call(
        new FunctionId(symbol, List.of(left.type().kind(), right.type().kind())),
        List.of(left, right),
        SqlType.of(left.type().kind()),
        Volatility.IMMUTABLE,
        position);
  }

  private static Vector floatAverages(Chunk states, Slot sum, Slot count, Scratch scratch) {
    LongVector sums = (LongVector) states.column(sum.firstColumn());
    long[] counts = ((LongVector) states.column(count.firstColumn())).values();
    long[] averages = scratch.longs(states.rowCount());
    for (int row = 0; row < states.rowCount(); row++) {
      // Unlike a sum, an average starts from plus zero.
      averages[row] =
          Double.doubleToRawLongBits((sums.getDouble(row) + 0.0) / (double) counts[row]);
    }
    return new LongVector(averages, sums.nulls());
  }

  private static Function<Chunk, Vector> evaluate(
      List<Slot> slots, TaskContext task, Function<List<Expr>, Expr> formula) {
    Ids ids = new Ids();
    List<Column> totals = slots.stream().map(slot -> ids.newColumn("total", slot.type())).toList();
    Expr result = formula.apply(totals.stream().<Expr>map(Column::ref).toList());
    Evaluator evaluator = CompiledExpr.compile(result, totals, task.query()).newEvaluator(task);
    return states -> {
      Vector[] columns = new Vector[slots.size()];
      Arrays.setAll(
          columns, i -> slots.get(i).total(slots.get(i).columnsOf(states), task.scratch()));
      return evaluator.evaluate(new Chunk(columns, states.rowCount()));
    };
  }
}
