package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import java.util.Arrays;
import java.util.List;

/// The running values of all slots.
final class Accumulators {
  private final StateLayout layout;
  private final List<Accumulator> accumulators;

  Accumulators(StateLayout layout, Lease lease) {
    this.layout = layout;
    accumulators = layout.slots().stream().map(slot -> slot.newAccumulator(lease)).toList();
  }

  void add(Chunk states, RowGroups groups) {
    for (Accumulator accumulator : accumulators) {
      accumulator.add(accumulator.slot.columnsOf(states), groups);
    }
    groups.runDeferredSums();
  }

  /// The given keys, followed by the states of as many groups from `from` on.
  Chunk withStates(Chunk keys, int from, Allocator allocator) {
    Vector[] columns = Arrays.copyOf(keys.columns(), layout.types().size());
    for (Accumulator accumulator : accumulators) {
      Vector[] states = accumulator.states(from, keys.rowCount(), allocator);
      System.arraycopy(states, 0, columns, accumulator.slot.firstColumn(), states.length);
    }
    return new Chunk(columns, keys.rowCount());
  }

  long textBytes() {
    return accumulators.stream().mapToLong(Accumulator::textBytes).sum();
  }

  long heapBytes() {
    long bytes = 0;
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.heapBytes();
    }
    return bytes;
  }

  void clear() {
    accumulators.forEach(Accumulator::clear);
  }
}
