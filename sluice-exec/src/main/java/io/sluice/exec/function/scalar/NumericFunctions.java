package io.sluice.exec.function.scalar;

import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.NUMERIC;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.plan.Expr;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Arithmetic on `numeric`. Fixed operands give a fixed result wherever its scale is known.
final class NumericFunctions {
  /// PostgreSQL rounds to no more places than this, on either side of the point.
  private static final int MAX_ROUNDING_PLACES = 2000;

  private NumericFunctions() {}

  static void declare(String name, Overloads f) {
    switch (name) {
      case "+" -> {
        f.of(NUMERIC, NUMERIC)
            .returns(NumericFunctions::sumType, arithmetic(LaneArithmetic.ADD, Decimal::add));
        f.of(NUMERIC).total().returns(NumericFunctions::sameType, in -> in.vector(0));
      }
      case "-" -> {
        f.of(NUMERIC, NUMERIC)
            .returns(
                NumericFunctions::sumType, arithmetic(LaneArithmetic.SUBTRACT, Decimal::subtract));
        signChange(f, unscaled -> -unscaled, Decimal::negate);
      }
      case "*" ->
          f.of(NUMERIC, NUMERIC)
              .returns(
                  NumericFunctions::productType,
                  arithmetic(LaneArithmetic.MULTIPLY, Decimal::multiply));
      case "/" -> f.of(NUMERIC, NUMERIC).returns(NUMERIC, rows(Decimal::divide));
      case "%", "mod" ->
          f.of(NUMERIC, NUMERIC).returns(NumericFunctions::sumType, rows(Decimal::remainder));
      case "abs" -> signChange(f, Math::abs, Decimal::abs);
      case "sign" ->
          f.of(NUMERIC).total().returns(_ -> SqlType.numeric(1, 0), rows((x, _) -> x.toSign()));
      case "round" -> toPlaces(f, RoundingMode.HALF_UP);
      case "trunc" -> toPlaces(f, RoundingMode.DOWN);
      case "floor" -> toWhole(f, RoundingMode.FLOOR);
      case "ceil", "ceiling" -> toWhole(f, RoundingMode.CEILING);
      case "sqrt" -> f.of(NUMERIC).returns(NUMERIC, rows((x, _) -> DecimalMath.sqrt(x)));
      case "exp" -> f.of(NUMERIC).returns(NUMERIC, rows((x, _) -> DecimalMath.exp(x)));
      case "ln" -> f.of(NUMERIC).returns(NUMERIC, rows((x, _) -> DecimalMath.ln(x)));
      case "log10" -> f.of(NUMERIC).returns(NUMERIC, rows((x, _) -> DecimalMath.log10(x)));
      case "log" -> {
        declare("log10", f);
        f.of(NUMERIC, NUMERIC).returns(NUMERIC, rows(DecimalMath::log));
      }
      case "^", "power", "pow" -> f.of(NUMERIC, NUMERIC).returns(NUMERIC, rows(DecimalMath::power));
      default -> {}
    }
  }

  /// The operation leaves its result in the first register, and may change the second.
  static Kernel rows(BiConsumer<Decimal, Decimal> operation) {
    return arguments -> {
      Decimal first = new Decimal();
      Decimal second = new Decimal();
      SqlType firstType = arguments.type(0);
      SqlType secondType = arguments.types().getLast();
      return Kernel.rows(
              (in, row, out) -> {
                first.load(firstType, in.vector(0), row);
                if (in.size() > 1) {
                  second.load(secondType, in.vector(1), row);
                }
                operation.accept(first, second);
                first.appendTo((LaneVectorBuilder) out, in.resultType());
              })
          .apply(arguments);
    };
  }

  private static Kernel arithmetic(LaneArithmetic narrow, BiConsumer<Decimal, Decimal> wide) {
    Kernel exact = rows(wide);
    return in -> {
      LongVector result = in.resultType().isFixedNumeric() ? inOneLane(narrow, in) : null;
      return result != null ? result : exact.apply(in);
    };
  }

  private static @Nullable LongVector inOneLane(LaneArithmetic operation, Arguments in) {
    LongVector[] operands = new LongVector[2];
    for (int i = 0; i < operands.length; i++) {
      int digits =
          operation == LaneArithmetic.MULTIPLY ? 0 : in.resultType().scale() - in.type(i).scale();
      LongVector scaled = LaneArithmetic.scaleUp(in.vector(i), digits, in.count(), in.allocator());
      if (scaled == null) {
        return null;
      }
      operands[i] = scaled;
    }
    return operation.apply(operands[0], operands[1], in.count(), in.allocator());
  }

  private static void signChange(Overloads f, LongUnaryOperator narrow, Consumer<Decimal> wide) {
    Kernel exact = rows((x, _) -> wide.accept(x));
    f.of(NUMERIC)
        .total()
        .returns(
            NumericFunctions::sameType,
            in ->
                in.vector(0) instanceof LongVector lane
                        && Loops.within(lane, -Long.MAX_VALUE, Long.MAX_VALUE, in.count()) != null
                    ? Loops.map(narrow, lane, in.count(), in.allocator())
                    : exact.apply(in));
  }

  private static void toWhole(Overloads f, RoundingMode mode) {
    f.of(NUMERIC).returns(arguments -> roundedType(arguments, 0), rows((x, _) -> x.round(0, mode)));
  }

  private static void toPlaces(Overloads f, RoundingMode mode) {
    toWhole(f, mode);
    f.of(NUMERIC, INTEGER)
        .returns(
            arguments ->
                Overloads.literal(arguments, 1) instanceof Long places
                    ? roundedType(arguments, Math.max(places, 0))
                    : SqlType.NUMERIC,
            rows(
                (x, places) ->
                    x.round(
                        Math.clamp(
                            places.toLong(INTEGER), -MAX_ROUNDING_PLACES, MAX_ROUNDING_PLACES),
                        mode)));
  }

  private static SqlType sameType(List<Expr> arguments) {
    return arguments.getFirst().type();
  }

  private static SqlType sumType(List<Expr> arguments) {
    SqlType left = arguments.get(0).type();
    SqlType right = arguments.get(1).type();
    if (!left.isFixedNumeric() || !right.isFixedNumeric()) {
      return SqlType.NUMERIC;
    }
    return fixed(
        Math.max(integerDigits(left), integerDigits(right)) + 1,
        Math.max(left.scale(), right.scale()));
  }

  private static SqlType productType(List<Expr> arguments) {
    SqlType left = arguments.get(0).type();
    SqlType right = arguments.get(1).type();
    int scale = left.scale() + right.scale();
    return left.isFixedNumeric() && right.isFixedNumeric() && scale <= Numerics.MAX_PRECISION
        ? fixed(integerDigits(left) + integerDigits(right), scale)
        : SqlType.NUMERIC;
  }

  private static SqlType roundedType(List<Expr> arguments, long places) {
    SqlType input = sameType(arguments);
    if (places > Numerics.MAX_NARROW_PRECISION) {
      return SqlType.NUMERIC;
    }
    int digits = input.isFixedNumeric() ? integerDigits(input) + 1 : Numerics.MAX_PRECISION;
    return fixed(Math.max(digits, 1), (int) places);
  }

  private static int integerDigits(SqlType type) {
    return type.precision() - type.scale();
  }

  private static SqlType fixed(int integerDigits, int scale) {
    return SqlType.numeric(Math.min(integerDigits + scale, Numerics.MAX_PRECISION), scale);
  }
}
