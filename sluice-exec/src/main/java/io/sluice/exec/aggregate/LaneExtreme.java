package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.Floats;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;

/// The least or greatest of values of one lane. It keeps ranks, which are flipped for the greatest,
/// so that one loop finds either.
final class LaneExtreme extends Accumulator {
  private final long flip;
  private final boolean isFloat;
  private long[] leastRanks = {};

  LaneExtreme(Slot slot, Lease lease) {
    super(slot, lease);
    flip = slot.fold() == Fold.MAX ? -1 : 0;
    isFloat = slot.type().kind().isFloat();
  }

  @Override
  void addGroups(int from) {
    leastRanks = extend(leastRanks, from, Long.MAX_VALUE);
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    int count = states.rowCount();
    LongVector column = (LongVector) states.column(0);
    long[] values = column.values();
    if (isFloat) {
      values = floatRanks(values, count, groups.scratch());
    }
    long[] least = leastRanks;
    int[] ids = groups.ids();
    if (groupCount == 1) {
      // The bounds of most chunks show that they hold nothing new.
      if (isFloat || ((flip == 0 ? column.min() : column.max()) ^ flip) < least[0]) {
        least[0] = leastRank(least[0], values, count);
      }
    } else if (groups.areFew()) {
      // A new extreme is rare here, so the branch is foreseen and saves the store.
      for (int row = 0; row < count; row++) {
        if ((values[row] ^ flip) < least[ids[row]]) {
          least[ids[row]] = values[row] ^ flip;
        }
      }
    } else {
      for (int row = 0; row < count; row++) {
        least[ids[row]] = Math.min(least[ids[row]], values[row] ^ flip);
      }
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    long[] values = allocator.longs(count);
    for (int i = 0; i < count; i++) {
      long rank = leastRanks[from + i] ^ flip;
      values[i] = isFloat ? Floats.flipNegative(rank) : rank;
    }
    return new Vector[] {isFloat ? new LongVector(values, null) : bounded(values, count)};
  }

  private long leastRank(long first, long[] values, int count) {
    long least = first;
    for (int row = 0; row < count; row++) {
      least = Math.min(least, values[row] ^ flip);
    }
    return least;
  }

  /// Unlike [Floats#rank], these keep the sign of a zero.
  static long[] floatRanks(long[] bits, int count, Allocator allocator) {
    long[] ranks = allocator.longs(count);
    for (int row = 0; row < count; row++) {
      ranks[row] = Floats.flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(bits[row])));
    }
    return ranks;
  }
}
