package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.plan.Position;
import java.util.Arrays;
import java.util.List;

/// One running value of each group, which several calls may share.
///
/// @param firstColumn where its columns begin in a chunk of keys and states
record Slot(Fold fold, List<SqlType> types, int firstColumn, Position position) {
  SqlType type() {
    return types.getFirst();
  }

  /// The slot's columns of a chunk of keys and states.
  Chunk columnsOf(Chunk states) {
    return new Chunk(
        Arrays.copyOfRange(states.columns(), firstColumn, firstColumn + types.size()),
        states.rowCount());
  }

  Accumulator newAccumulator(Lease lease) {
    ValueOrder order = ValueOrder.of(type());
    if (fold == Fold.MIN || fold == Fold.MAX) {
      return type().lanes() == 1 ? new LaneExtreme(this, lease) : new AnyExtreme(this, lease);
    }
    return switch (order) {
      case LONG, WIDE_NUMERIC -> new ExactSum(this, lease);
      case FLOAT -> new FloatSum(this, lease);
      case VARIABLE_NUMERIC -> new VariableSum(this, lease);
      case INTERVAL -> new IntervalSum(this, lease);
      case TEXT -> throw new IllegalStateException("text has no sum");
    };
  }
}
