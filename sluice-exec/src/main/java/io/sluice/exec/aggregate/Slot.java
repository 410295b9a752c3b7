package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.plan.Position;
import java.math.BigDecimal;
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
    return switch (fold) {
      case COUNT, SUM, SQUARES -> newSum(lease);
      case MIN, MAX ->
          type().lanes() == 1 ? new LaneExtreme(this, lease) : new AnyExtreme(this, lease);
      case BIT_AND, BIT_OR, BIT_XOR -> new BitFold(this, lease);
      case MOMENTS -> new FloatMoments(this, lease);
      case HASHES -> new DistinctHashes(this, lease);
    };
  }

  /// The value that each of the slot's states stands for, in the slot's own type.
  Vector total(Chunk states, Allocator allocator) {
    if (fold != Fold.SUM || type().kind() != TypeKind.NUMERIC) {
      return states.column(0);
    }
    return type().isVariableNumeric()
        ? VariableSum.total(states, allocator)
        : ExactSum.total(states, type());
  }

  /// One state of a sum of numerics, without a limit on its digits.
  BigDecimal exactTotal(Chunk states, int row) {
    return type().isVariableNumeric()
        ? VariableSum.exactTotal(states, row)
        : ExactSum.exactTotal(states, row, type());
  }

  private Accumulator newSum(Lease lease) {
    return switch (ValueOrder.of(type())) {
      case LONG, WIDE_NUMERIC -> new ExactSum(this, lease);
      case FLOAT -> new FloatSum(this, lease);
      case VARIABLE_NUMERIC -> new VariableSum(this, lease);
      case INTERVAL -> new IntervalSum(this, lease);
      default -> throw new IllegalStateException(type() + " has no sum");
    };
  }
}
