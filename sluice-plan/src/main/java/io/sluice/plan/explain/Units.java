package io.sluice.plan.explain;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/// Amounts in the units in which they are shown.
public final class Units {
  private static final List<String> BYTE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

  private Units() {}

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /// To about three digits, in powers of 1024.
  public static String bytes(long bytes) {
    double amount = (double) bytes;
    int unit = 0;
    for (; amount >= 1000 && unit + 1 < BYTE_UNITS.size(); unit++) {
      amount /= 1024;
    }
    return (unit == 0 ? count(bytes) : rounded(amount)) + " " + BYTE_UNITS.get(unit);
  }

  public static String time(long nanos) {
    return nanos < 1e9 ? rounded(nanos / 1e6) + " ms" : rounded(nanos / 1e9) + " s";
  }

  static String rounded(double amount) {
    return String.format(Locale.ROOT, amount < 100 ? "%.1f" : "%,.0f", amount);
  }

  static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos, 6).setScale(3, RoundingMode.HALF_UP);
  }

  static long kilobytes(long bytes) {
    return Math.ceilDiv(bytes, 1024);
  }
}
