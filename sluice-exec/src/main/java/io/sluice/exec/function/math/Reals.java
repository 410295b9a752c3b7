package io.sluice.exec.function.math;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;

/// The functions of doubles that the JDK lacks.
final class Reals {
  /// From here on, adding 1 to a square changes nothing.
  private static final double LARGE = 0x1p28;

  private static final int FRACTION_TERMS = 200;

  private Reals() {}

  static double sineOfDegrees(double degrees) {
    double turn = Math.abs(degrees % 360);
    double half = turn > 180 ? turn - 180 : turn;
    double sine = firstQuadrant(half > 90 ? 180 - half : half);
    return (Math.copySign(1, degrees) < 0) != (turn > 180) ? -sine : sine;
  }

  static double cosineOfDegrees(double degrees) {
    double turn = Math.abs(degrees % 360);
    double half = turn > 180 ? 360 - turn : turn;
    return half > 90 ? -firstQuadrant(half - 90) : firstQuadrant(90 - half);
  }

  /// Whole where the sine or cosine is a half.
  static double inverseInDegrees(double ratio, double radians) {
    return Math.abs(ratio) == 0.5 ? Math.rint(Math.toDegrees(radians)) : Math.toDegrees(radians);
  }

  static double scaled(double value, double result) {
    if (Double.isInfinite(result) != Double.isInfinite(value) || (result == 0) != (value == 0)) {
      throw new SluiceException(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
          "value out of range: " + (result == 0 ? "underflow" : "overflow"));
    }
    return result;
  }

  static double asinh(double value) {
    double x = Math.abs(value);
    return Math.copySign(
        x > LARGE ? Math.log(x) + Math.log(2) : Math.log1p(x + x * x / (1 + Math.sqrt(1 + x * x))),
        value);
  }

  static double acosh(double x) {
    if (x < 1) {
      return Double.NaN;
    }
    return x > LARGE ? Math.log(x) + Math.log(2) : Math.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
  }

  /// By its Taylor series near zero.
  static double erf(double x) {
    if (Math.abs(x) >= 1) {
      return Math.copySign(1 - erfc(Math.abs(x)), x);
    }
    double sum = 0;
    for (int n = 20; n >= 0; n--) {
      sum = 1.0 / (2 * n + 1) - x * x / (n + 1) * sum;
    }
    return 2 / Math.sqrt(Math.PI) * x * sum;
  }

  /// By Laplace's continued fraction in the tails.
  static double erfc(double x) {
    if (!(x >= 1)) {
      return 1 - erf(x);
    }
    double fraction = x;
    for (int n = FRACTION_TERMS; n > 0; n--) {
      fraction = x + n / 2.0 / fraction;
    }
    return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
  }

  private static double firstQuadrant(double degrees) {
    return degrees == 30 ? 0.5 : Math.sin(Math.toRadians(degrees));
  }
}
