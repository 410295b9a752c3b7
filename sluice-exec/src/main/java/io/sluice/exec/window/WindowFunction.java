package io.sluice.exec.window;

import io.sluice.plan.WindowCall;
import io.sluice.plan.function.FunctionId;
import java.util.Locale;

/// What a call computes. All but [#AGGREGATE] bear their function's name.
enum WindowFunction {
  ROW_NUMBER,
  RANK,
  DENSE_RANK,
  PERCENT_RANK,
  CUME_DIST,
  NTILE,
  LAG,
  LEAD,
  FIRST_VALUE,
  LAST_VALUE,
  NTH_VALUE,
  AGGREGATE;

  static WindowFunction of(WindowCall call) {
    FunctionId id = call.function();
    return WindowFunctions.signatures().stream().anyMatch(signature -> signature.id().equals(id))
        ? valueOf(id.name().toUpperCase(Locale.ROOT))
        : AGGREGATE;
  }

  /// Whether a row's value follows from the rows up to it in the order alone.
  boolean counts() {
    return this == ROW_NUMBER || this == RANK || this == DENSE_RANK;
  }

  /// Whether PostgreSQL ignores the frame, and any fault in it.
  boolean ranks() {
    return counts() || this == PERCENT_RANK || this == CUME_DIST || this == NTILE;
  }
}
