package io.sluice.data.type;

/// The order of floats, which are held as the bits of a `double`.
public final class Floats {
  private Floats() {}

  /// A `long` that compares as the float with these bits does.
  public static long rank(long bits) {
    return flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0));
  }

  /// Turns a float's sign and magnitude into two's complement order, and back.
  public static long flipNegative(long bits) {
    return bits ^ (bits >> 63) >>> 1;
  }
}
