package io.sluice.exec.function.math;

import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.DOUBLE;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.NUMERIC;
import static io.sluice.data.type.TypeKind.SMALLINT;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.IntegerFunctions;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.function.Volatility;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/// Declares angles, bits, divisors, buckets and random numbers.
public final class MathFunctions {
  private static final List<TypeKind> INTEGERS = List.of(SMALLINT, INTEGER, BIGINT);

  private MathFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "sin" -> real(f, Math::sin);
      case "cos" -> real(f, Math::cos);
      case "tan" -> real(f, Math::tan);
      case "cot" -> real(f, x -> 1 / Math.tan(x));
      case "asin" -> real(f, Math::asin);
      case "acos" -> real(f, Math::acos);
      case "atan" -> real(f, Math::atan);
      case "atan2" -> ofTwoReals(f, Math::atan2);
      case "sind" -> real(f, Reals::sineOfDegrees);
      case "cosd" -> real(f, Reals::cosineOfDegrees);
      case "tand" -> real(f, x -> Reals.sineOfDegrees(x) / Reals.cosineOfDegrees(x) + 0.0);
      case "cotd" -> real(f, x -> Reals.cosineOfDegrees(x) / Reals.sineOfDegrees(x) + 0.0);
      case "asind" -> real(f, x -> Reals.inverseInDegrees(x, Math.asin(x)));
      case "acosd" -> real(f, x -> Reals.inverseInDegrees(x, Math.acos(x)));
      case "atand" -> real(f, x -> Math.toDegrees(Math.atan(x)));
      case "atan2d" -> ofTwoReals(f, (y, x) -> Math.toDegrees(Math.atan2(y, x)));
      case "degrees" -> real(f, x -> Reals.scaled(x, x / (Math.PI / 180)));
      case "radians" -> real(f, x -> Reals.scaled(x, x * (Math.PI / 180)));
      case "sinh" -> real(f, Math::sinh);
      case "cosh" -> real(f, Math::cosh);
      case "tanh" -> real(f, Math::tanh);
      case "asinh" -> real(f, Reals::asinh);
      case "acosh" -> real(f, Reals::acosh);
      case "atanh" -> real(f, x -> (Math.log1p(x) - Math.log1p(-x)) / 2);
      case "cbrt" -> real(f, Math::cbrt);
      case "erf" -> real(f, Reals::erf);
      case "erfc" -> real(f, Reals::erfc);
      case "&" -> bits(f, (a, b) -> a & b);
      case "|" -> bits(f, (a, b) -> a | b);
      case "#" -> bits(f, (a, b) -> a ^ b);
      case "~" -> INTEGERS.forEach(kind -> f.of(kind).total().returns(kind, Kernel.unary(a -> ~a)));
      case "<<" ->
          shifts(f, (a, n) -> (short) ((int) a << n), (a, n) -> (int) a << n, (a, n) -> a << n);
      case ">>" -> shifts(f, (a, n) -> (int) a >> n, (a, n) -> (int) a >> n, (a, n) -> a >> n);
      case "gcd" -> divisors(f, Exact::gcd, Exact::gcd);
      case "lcm" -> divisors(f, Exact::lcm, Exact::lcm);
      case "div" -> ofTwoNumerics(f.of(NUMERIC, NUMERIC), Exact::quotient);
      case "factorial" ->
          f.of(BIGINT)
              .returns(
                  NUMERIC,
                  Kernel.rows(
                      (in, row, out) -> out.appendValue(Exact.factorial(in.getLong(0, row)))));
      case "scale" ->
          f.of(NUMERIC)
              .total()
              .returns(INTEGER, Kernel.toLane((in, row) -> in.getNumeric(0, row).scale()));
      case "min_scale" ->
          f.of(NUMERIC)
              .total()
              .returns(
                  INTEGER, Kernel.toLane((in, row) -> Exact.trim(in.getNumeric(0, row)).scale()));
      case "trim_scale" ->
          f.of(NUMERIC)
              .total()
              .returns(
                  NUMERIC,
                  Kernel.rows(
                      (in, row, out) -> out.appendValue(Exact.trim(in.getNumeric(0, row)))));
      case "width_bucket" -> {
        f.of(TypeKind.ELEMENT, TypeKind.ARRAY).returns(INTEGER, Buckets::ofThresholds);
        f.of(DOUBLE, DOUBLE, DOUBLE, INTEGER)
            .returns(INTEGER, inRange(Kernel.toLane(Buckets::ofDouble)));
        f.of(NUMERIC, NUMERIC, NUMERIC, INTEGER)
            .returns(INTEGER, inRange(Kernel.toLane(Buckets::ofNumeric)));
      }
      case "random" -> {
        for (TypeKind kind : List.of(INTEGER, BIGINT)) {
          f.of(kind, kind)
              .volatility(Volatility.VOLATILE)
              .returns(kind, Kernel.binary(Exact::random));
        }
        ofTwoNumerics(f.of(NUMERIC, NUMERIC).volatility(Volatility.VOLATILE), Exact::random);
      }
      case "random_normal" -> {
        for (int count = 0; count <= 2; count++) {
          f.of(Collections.nCopies(count, DOUBLE).toArray(TypeKind[]::new))
              .volatility(Volatility.VOLATILE)
              .returns(DOUBLE, Kernel.toLane(MathFunctions::randomNormal));
        }
      }
      default -> {}
    }
  }

  /// Where Java answers NaN to a number, PostgreSQL raises.
  private static void real(Overloads f, DoubleUnaryOperator operation) {
    Kernel.LaneOperation checked =
        (in, row) -> {
          double result = operation.applyAsDouble(in.getDouble(0, row));
          if (Double.isNaN(result) && !Double.isNaN(in.getDouble(0, row))) {
            throw new SluiceException(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
          }
          return Double.doubleToLongBits(result);
        };
    f.of(DOUBLE).returns(DOUBLE, Kernel.toLane(checked));
  }

  private static void ofTwoReals(Overloads f, DoubleBinaryOperator operation) {
    f.of(DOUBLE, DOUBLE)
        .total()
        .returns(
            DOUBLE,
            Kernel.toLane(
                (in, row) ->
                    Double.doubleToLongBits(
                        operation.applyAsDouble(in.getDouble(0, row), in.getDouble(1, row)))));
  }

  private static void ofTwoNumerics(
      Overloads.Declaration declaration, BinaryOperator<BigDecimal> operation) {
    declaration.returns(
        NUMERIC,
        Kernel.rows(
            (in, row, out) ->
                out.appendValue(operation.apply(in.getNumeric(0, row), in.getNumeric(1, row)))));
  }

  private static void bits(Overloads f, LongBinaryOperator operation) {
    INTEGERS.forEach(kind -> f.of(kind, kind).total().returns(kind, Kernel.binary(operation)));
  }

  /// One operation for each integer type.
  private static void shifts(Overloads f, LongBinaryOperator... operations) {
    for (int i = 0; i < operations.length; i++) {
      f.of(INTEGERS.get(i), INTEGER).total().returns(INTEGERS.get(i), Kernel.binary(operations[i]));
    }
  }

  private static void divisors(
      Overloads f, LongBinaryOperator narrow, BinaryOperator<BigDecimal> wide) {
    f.of(INTEGER, INTEGER).returns(INTEGER, inRange(Kernel.binary(narrow)));
    f.of(BIGINT, BIGINT).returns(BIGINT, Kernel.binary(narrow));
    ofTwoNumerics(f.of(NUMERIC, NUMERIC), wide);
  }

  private static Kernel inRange(Kernel kernel) {
    return in -> IntegerFunctions.checked((LongVector) kernel.apply(in), INTEGER, in.count());
  }

  private static long randomNormal(Arguments in, int row) {
    double mean = in.size() > 0 ? in.getDouble(0, row) : 0;
    double deviation = in.size() > 1 ? in.getDouble(1, row) : 1;
    return Double.doubleToLongBits(mean + deviation * ThreadLocalRandom.current().nextGaussian());
  }
}
