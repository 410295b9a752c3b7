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

  /// Whether PostgreSQL ignores the frame, and any fault in it.
  boolean ranks() {
    return switch (this) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE -> true;
      case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE, AGGREGATE -> false;
    };
  }
}
