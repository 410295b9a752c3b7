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
    void append(double fraction, VectorBuilder out);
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
    Fractions fractions = new Fractions(call, task.scratch());
    return new Collector() {
      @Override
      public void collect(Chunk arguments, int[] rows, int from, int to, VectorBuilder results) {
        if (from == to) {
          results.appendNull();
          return;
        }
        Vector values = arguments.column(1);
        fractions.append(
            arguments.column(0),
            rows[from],
            results,
            (fraction, out) -> {
              double position = position(fraction, to - from);
              int low = (int) position;
              if (selection != null) {
                selection.load((LongVector) values, rows, from, to - from, task.scratch());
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

      @Override
      public void collect(SpilledArguments arguments, VectorBuilder results) {
        if (arguments.rowCount() == 0) {
          results.appendNull();
          return;
        }
        fractions.append(
            arguments.rowsAt(0).column(0),
            0,
            results,
            (fraction, out) -> {
              double position = position(fraction, arguments.rowCount());
              Vector values =
                  arguments.rowsAt((long) position, (long) Math.ceil(position)).column(1);
              if (position % 1 == 0) {
                out.append(values, 0, 1);
              } else {
                interpolation.append(values, 0, 1, position % 1, out);
              }
            });
      }
    };
  }

  private double position(double fraction, long rowCount) {
    return this == CONTINUOUS
        ? fraction * (double) (rowCount - 1)
        : Math.max(Math.ceil(fraction * (double) rowCount) - 1, 0);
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

  /// Reads a call's first argument: one fraction, or an array of them.
  private record Fractions(AggregateCall call, Scratch scratch) {
    void append(Vector fractions, int row, VectorBuilder results, Finder finder) {
      if (fractions.isNull(row)) {
        results.appendNull();
      } else if (fractions instanceof TextVector arrays) {
        appendEach(arrays, row, (TextVectorBuilder) results, finder);
      } else {
        finder.append(checked(((LongVector) fractions).getDouble(row)), results);
      }
    }

    private void appendEach(TextVector arrays, int row, TextVectorBuilder results, Finder finder) {
      SqlType type = call.arguments().getFirst().type();
      VectorBuilder fractions = VectorBuilder.of(type.elementType(), scratch, 1);
      int length = ArrayCodec.of(type).read(arrays, row, fractions);
      VectorBuilder found = VectorBuilder.of(call.output().type().elementType(), scratch, length);
      for (int i = 0; i < length; i++) {
        if (Values.get(type.elementType(), fractions.build(), i) instanceof Number given) {
          finder.append(checked(given.doubleValue()), found);
        } else {
          found.appendNull();
        }
      }
      ArrayCodec.of(call.output().type()).write(found.build(), 0, length, results.bytes());
      results.endValue();
    }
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
