package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.rows.ValueOrder;

/// The least or greatest of values of any type. Each chunk's winners are appended to a list, which
/// is weeded when most of it has been beaten.
final class AnyExtreme extends Accumulator {
  private final ValueOrder order;
  private final int sign;

  /// Of equal numerics or intervals, which may print differently, PostgreSQL keeps the last.
  private final int losingOrder;

  /// Its first row is a NULL, for the groups that have no value yet.
  private VectorBuilder winners;

  private VectorBuilder spare;

  /// Each group's row among the winners; during a merge, the complement of a row of the chunk.
  private long[] bestRows = {};

  AnyExtreme(Slot slot, Lease lease) {
    super(slot, lease);
    order = ValueOrder.of(slot.type());
    sign = slot.fold() == Fold.MAX ? -1 : 1;
    losingOrder = slot.type().lanes() == 0 ? 0 : 1;
    winners = VectorBuilder.of(slot.type(), lease, 1);
    spare = VectorBuilder.of(slot.type(), lease, 1);
    winners.appendNull();
  }

  @Override
  void addGroups(int from) {
    bestRows = extend(bestRows, from, 0);
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    Vector values = states.column(0);
    Vector known = winners.build();
    int[] ids = groups.ids();
    for (int row = 0; row < states.rowCount(); row++) {
      int best = (int) bestRows[ids[row]];
      if (best == 0
          || sign * order.compare(values, row, best < 0 ? values : known, best < 0 ? ~best : best)
              < losingOrder) {
        bestRows[ids[row]] = ~row;
      }
    }
    int[] won = groups.scratch().ints(states.rowCount());
    int count = 0;
    for (int row = 0; row < states.rowCount(); row++) {
      if (bestRows[ids[row]] == ~row) {
        bestRows[ids[row]] = winners.size() + count;
        won[count++] = row;
      }
    }
    winners.append(values.gather(won, count, groups.scratch()), 0, count);
    if (winners.size() > 2 * groupCount + 1) {
      weed();
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    int[] rows = allocator.ints(count);
    for (int i = 0; i < count; i++) {
      rows[i] = (int) bestRows[from + i];
    }
    return new Vector[] {winners.build().gather(rows, count, allocator).copy(0, count, allocator)};
  }

  @Override
  long textBytes() {
    return winners instanceof TextVectorBuilder texts ? texts.bytes().length() : 0;
  }

  @Override
  void clear() {
    super.clear();
    winners.clear();
    winners.appendNull();
  }

  private void weed() {
    Vector known = winners.build();
    VectorBuilder kept = spare;
    kept.clear();
    kept.appendNull();
    for (int group = 0; group < groupCount; group++) {
      if (bestRows[group] != 0) {
        kept.append(known, (int) bestRows[group], 1);
        bestRows[group] = kept.size() - 1;
      }
    }
    spare = winners;
    winners = kept;
  }
}
