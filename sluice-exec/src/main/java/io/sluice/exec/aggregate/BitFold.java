package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;

/// The bitwise AND, OR or XOR of integers.
final class BitFold extends Accumulator {
  private final LaneOperator operator;
  private long[] bits = {};

  BitFold(Slot slot, Lease lease) {
    super(slot, lease);
    operator = LaneOperator.of(slot.fold());
  }

  @Override
  void addGroups(int from) {
    bits = extend(bits, from, operator.identity);
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    long[] values = ((LongVector) states.column(0)).values();
    int[] ids = groups.ids();
    for (int row = 0; row < states.rowCount(); row++) {
      bits[ids[row]] = operator.apply(bits[ids[row]], values[row]);
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    return new Vector[] {copyBounded(bits, from, count, allocator)};
  }
}
