package io.sluice.exec.function.scalar;

import static io.sluice.data.type.TypeKind.DOUBLE;
import static io.sluice.data.type.TypeKind.REAL;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.plan.function.Volatility;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongUnaryOperator;

/// Arithmetic on `real` and `double precision`. As in PostgreSQL, overflow and underflow raise.
final class FloatFunctions {
  private FloatFunctions() {}

  static void declare(String name, Overloads f) {
    switch (name) {
      case "+" -> {
        binary(f, Kernel.binary((a, b) -> finite(of(a) + of(b), a, b)));
        unary(f, in -> in.vector(0));
      }
      case "-" -> {
        binary(f, Kernel.binary((a, b) -> finite(of(a) - of(b), a, b)));
        unary(f, Kernel.unary(a -> bits(-of(a))));
      }
      case "*" -> binary(f, Kernel.binary(FloatFunctions::multiply));
      case "/" -> binary(f, Kernel.binary(FloatFunctions::divide));
      case "abs" -> unary(f, Kernel.unary(a -> bits(Math.abs(of(a)))));
      case "sign" -> ofDouble(f, a -> bits(of(a) > 0 ? 1 : of(a) < 0 ? -1 : 0));
      case "round" -> ofDouble(f, a -> bits(Math.rint(of(a))));
      case "trunc" -> ofDouble(f, a -> bits(of(a) < 0 ? Math.ceil(of(a)) : Math.floor(of(a))));
      case "floor" -> ofDouble(f, a -> bits(Math.floor(of(a))));
      case "ceil", "ceiling" -> ofDouble(f, a -> bits(Math.ceil(of(a))));
      case "sqrt", "|/" -> ofDouble(f, a -> bits(Math.sqrt(checkRoot(of(a)))));
      case "exp" -> ofDouble(f, a -> nonZero(Math.exp(of(a)), a, bits(1)));
      case "ln" -> ofDouble(f, a -> bits(Math.log(checkLogarithm(of(a)))));
      case "log", "log10" -> ofDouble(f, a -> bits(Math.log10(checkLogarithm(of(a)))));
      case "^", "power", "pow" ->
          f.of(DOUBLE, DOUBLE).returns(DOUBLE, Kernel.binary(FloatFunctions::power));
      case "pi" -> f.of().total().returns(DOUBLE, Kernel.toLane((_, _) -> bits(Math.PI)));
      case "random" ->
          f.of()
              .volatility(Volatility.VOLATILE)
              .returns(
                  DOUBLE, Kernel.toLane((_, _) -> bits(ThreadLocalRandom.current().nextDouble())));
      default -> {}
    }
  }

  static double of(long bits) {
    return Double.longBitsToDouble(bits);
  }

  static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  /// Rounds doubles to reals. For the four basic operations, rounding twice changes no result.
  static LongVector toReal(Vector doubles, Arguments in) {
    return Loops.map(
        a -> nonZero((float) of(a), a, bits(1)), (LongVector) doubles, in.count(), in.allocator());
  }

  static double checkRoot(double value) {
    if (value < 0) {
      throw invalidPower("cannot take square root of a negative number");
    }
    return value;
  }

  static double checkLogarithm(double value) {
    if (value <= 0) {
      throw new SluiceException(
          SqlState.INVALID_ARGUMENT_FOR_LOGARITHM,
          "cannot take logarithm of " + (value == 0 ? "zero" : "a negative number"));
    }
    return value;
  }

  static void checkPower(double base, double exponent, boolean isWholeExponent) {
    if (base == 0 && exponent < 0) {
      throw invalidPower("zero raised to a negative power is undefined");
    }
    if (base < 0 && !isWholeExponent) {
      throw invalidPower("a negative number raised to a non-integer power yields a complex result");
    }
  }

  private static void unary(Overloads f, Kernel kernel) {
    f.of(REAL).total().returns(REAL, kernel);
    f.of(DOUBLE).total().returns(DOUBLE, kernel);
  }

  private static void binary(Overloads f, Kernel kernel) {
    f.of(REAL, REAL).returns(REAL, in -> toReal(kernel.apply(in), in));
    f.of(DOUBLE, DOUBLE).returns(DOUBLE, kernel);
  }

  private static void ofDouble(Overloads f, LongUnaryOperator operation) {
    f.of(DOUBLE).returns(DOUBLE, Kernel.unary(operation));
  }

  private static long multiply(long a, long b) {
    double product = of(a) * of(b);
    return isOrdinary(product) || of(b) == 0 ? bits(product) : nonZero(product, a, b);
  }

  private static long divide(long a, long b) {
    if (of(b) == 0 && !Double.isNaN(of(a))) {
      throw IntegerFunctions.divisionByZero();
    }
    return nonZero(of(a) / of(b), a, b);
  }

  private static long power(long a, long b) {
    double base = of(a);
    double exponent = of(b);
    checkPower(base, exponent, Double.isNaN(exponent) || exponent == Math.rint(exponent));
    // Java gives NaN for these, and C gives 1.
    boolean isOne = base == 1 || base == -1 && Double.isInfinite(exponent);
    return nonZero(isOne ? 1 : Math.pow(base, exponent), a, b);
  }

  /// Raises if finite operands gave an infinite result.
  private static long finite(double result, long a, long b) {
    if (Double.isInfinite(result) && areFinite(a, b)) {
      throw outOfRange("overflow");
    }
    return bits(result);
  }

  /// Also raises if finite operands gave zero, though the first is not.
  private static long nonZero(double result, long a, long b) {
    if (result == 0 && of(a) != 0 && areFinite(a, b)) {
      throw outOfRange("underflow");
    }
    return finite(result, a, b);
  }

  /// Whether it is neither zero, infinite nor NaN, in one comparison.
  private static boolean isOrdinary(double value) {
    return (bits(value) << 1) + Long.MAX_VALUE
        < (bits(Double.POSITIVE_INFINITY) << 1) + Long.MAX_VALUE;
  }

  private static boolean areFinite(long a, long b) {
    return Double.isFinite(of(a)) && Double.isFinite(of(b));
  }

  private static SluiceException outOfRange(String way) {
    return new SluiceException(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: " + way);
  }

  private static SluiceException invalidPower(String message) {
    return new SluiceException(SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION, message);
  }
}
