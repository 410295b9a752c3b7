package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The running values of all slots. Counts mostly meet the same rows, and until they do not, the
/// first stands in for the others.
final class Accumulators {
  private final StateLayout layout;
  private final List<Accumulator> accumulators;
  private final List<ExactSum> idleCounts = new ArrayList<>();
  private @Nullable ExactSum firstCount;

  Accumulators(StateLayout layout, Lease lease) {
    this.layout = layout;
    accumulators = new ArrayList<>();
    for (Slot slot : layout.slots()) {
      Accumulator accumulator = slot.newAccumulator(lease);
      if (slot.fold() == Fold.COUNT && firstCount != null) {
        idleCounts.add((ExactSum) accumulator);
        continue;
      }
      accumulators.add(accumulator);
      firstCount = slot.fold() == Fold.COUNT ? (ExactSum) accumulator : firstCount;
    }
  }

  void add(Chunk states, RowGroups groups) {
    wakeCounts(states);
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
    for (ExactSum idle : idleCounts) {
      columns[idle.slot.firstColumn()] = columns[requireNonNull(firstCount).slot.firstColumn()];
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

  private void wakeCounts(Chunk states) {
    for (Iterator<ExactSum> idle = idleCounts.iterator(); idle.hasNext(); ) {
      ExactSum count = idle.next();
      ExactSum first = requireNonNull(firstCount);
      if (!areSame(
          states.column(count.slot.firstColumn()),
          states.column(first.slot.firstColumn()),
          states.rowCount())) {
        count.copy(first);
        accumulators.add(count);
        idle.remove();
      }
    }
  }

  private static boolean areSame(Vector left, Vector right, int count) {
    return left instanceof LongVector one
        && right instanceof LongVector other
        && one.nulls() == null
        && other.nulls() == null
        && (one.values() == other.values()
            || Arrays.equals(one.values(), 0, count, other.values(), 0, count));
  }
}
