package io.sluice.plan.explain;

import java.math.BigDecimal;
import java.math.RoundingMode;

/// Amounts in the units in which they are shown.
final class Units {
  private Units() {}

  static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos, 6).setScale(3, RoundingMode.HALF_UP);
  }

  static long kilobytes(long bytes) {
    return Math.ceilDiv(bytes, 1024);
  }
}
