package io.sluice.exec.aggregate;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.expr.Evaluator;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Position;
import java.util.List;

/// The value at a fraction of the way through a group's values, or at each of an array of them.
enum Percentile implements Collector.Factory {
  DISCRETE,
  CONTINUOUS;

  /// Appends the value at one fraction, for a group that has rows.
  @FunctionalInterface
  private interface Finder {
    void append(Vector values, int[] rows, int from, int count, double fraction, VectorBuilder out);
  }

  /// Appends the value at a fraction of the way from one row to another.
  @FunctionalInterface
  private interface Interpolation {
    void append(Vector values, int lowRow, int highRow, double fraction, VectorBuilder out);
  }

  /// For one fraction, a [Selection] is quicker than a sort.
  @Override
  public boolean needsOrder(AggregateCall call) {
    return call.arguments().getFirst().type().kind() == TypeKind.ARRAY
        || call.arguments().getLast().type().lanes() != 1;
  }

  @Override
  public Collector create(AggregateCall call, TaskContext task) {
    Interpolation interpolation =
        call.arguments().getLast().type().kind() == TypeKind.INTERVAL
            ? betweenIntervals(call.position(), task)
            : Percentile::betweenFloats;
    Selection selection = needsOrder(call) ? null : new Selection(call.order().getFirst());
    return percentiles(
        call,
        task,
        (values, rows, from, count, fraction, out) -> {
          double position =
              this == CONTINUOUS
                  ? fraction * (count - 1)
                  : Math.max(Math.ceil(fraction * count) - 1, 0);
          int low = (int) position;
          if (selection != null) {
            selection.load((LongVector) values, rows, from, count, task.scratch());
          }
          int lowRow = selection == null ? rows[from + low] : selection.select(low);
          if (position == low) {
            out.append(values, lowRow, 1);
          } else {
            int highRow = selection == null ? rows[from + low + 1] : selection.after(low);
            interpolation.append(values, lowRow, highRow, position - low, out);
          }
        });
  }

  /// The type for an array of fractions, which may be of any kind of number.
  static SqlType arrayType(List<SqlType> arguments) {
    TypeKind kind = arguments.getFirst().elementType().kind();
    if (!kind.isInteger() && !kind.isFloat() && kind != TypeKind.NUMERIC) {
      throw new SluiceException(
          SqlState.UNDEFINED_FUNCTION,
          "the fractions of a percentile must be numbers, not " + arguments.getFirst());
    }
    return Lists.arrayType(arguments);
  }

  private static Collector percentiles(AggregateCall call, TaskContext task, Finder each) {
    Collector collector =
        call.arguments().getFirst().type().kind() == TypeKind.ARRAY
            ? ofEachFraction(call, task.scratch(), each)
            : (arguments, rows, from, to, results) -> {
              double fraction = checked(((LongVector) arguments.column(0)).getDouble(rows[from]));
              each.append(arguments.column(1), rows, from, to - from, fraction, results);
            };
    return (arguments, rows, from, to, results) -> {
      if (from == to || arguments.column(0).isNull(rows[from])) {
        results.appendNull();
      } else {
        collector.collect(arguments, rows, from, to, results);
      }
    };
  }

  private static Collector ofEachFraction(AggregateCall call, Scratch scratch, Finder each) {
    SqlType fractionsType = call.arguments().getFirst().type();
    ArrayCodec fractionsCodec = ArrayCodec.of(fractionsType);
    ArrayCodec resultCodec = ArrayCodec.of(call.output().type());
    return (arguments, rows, from, to, results) -> {
      VectorBuilder fractions = VectorBuilder.of(fractionsType.elementType(), scratch, 1);
      int length = fractionsCodec.read((TextVector) arguments.column(0), rows[from], fractions);
      VectorBuilder found = VectorBuilder.of(call.output().type().elementType(), scratch, length);
      for (int i = 0; i < length; i++) {
        if (Values.get(fractionsType.elementType(), fractions.build(), i) instanceof Number given) {
          each.append(
              arguments.column(1), rows, from, to - from, checked(given.doubleValue()), found);
        } else {
          found.appendNull();
        }
      }
      TextVectorBuilder arrays = (TextVectorBuilder) results;
      resultCodec.write(found.build(), 0, length, arrays.bytes());
      arrays.endValue();
    };
  }

  private static double checked(double fraction) {
    if (fraction >= 0 && fraction <= 1) {
      return fraction;
    }
    throw new SluiceException(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
        "percentile value " + fraction + " is not between 0 and 1");
  }

  private static void betweenFloats(
      Vector values, int lowRow, int highRow, double fraction, VectorBuilder out) {
    double low = ((LongVector) values).getDouble(lowRow);
    double high = ((LongVector) values).getDouble(highRow);
    ((LaneVectorBuilder) out).appendDouble(low + fraction * (high - low));
  }

  /// By the operators themselves, which spill fractions of months and days downwards.
  private static Interpolation betweenIntervals(Position position, TaskContext task) {
    Ids ids = new Ids();
    Column low = ids.newColumn("low", SqlType.INTERVAL);
    Column high = ids.newColumn("high", SqlType.INTERVAL);
    Column share = ids.newColumn("share", SqlType.DOUBLE);
    Expr gap = Totals.operator("-", high.ref(), low.ref(), position);
    Expr step = Totals.operator("*", gap, share.ref(), position);
    Expr result = Totals.operator("+", step, low.ref(), position);
    Evaluator evaluator =
        CompiledExpr.compile(result, List.of(low, high, share), task.query()).newEvaluator(task);
    return (values, lowRow, highRow, fraction, out) -> {
      Vector[] operands = {
        values.copy(lowRow, 1, Allocator.HEAP),
        values.copy(highRow, 1, Allocator.HEAP),
        new LongVector(new long[] {Double.doubleToRawLongBits(fraction)}, null)
      };
      out.append(evaluator.evaluate(new Chunk(operands, 1)), 0, 1);
    };
  }
}
