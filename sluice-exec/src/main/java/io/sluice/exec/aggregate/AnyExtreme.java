package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Prefetch;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.rows.ValueOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The least or greatest of values of any type. Each chunk's winners are appended to a list, which
/// is weeded when most of it has been beaten.
final class AnyExtreme extends Accumulator {
  private static final int COMPARED_PAIRS = 1 << 10;

  private static final int MAX_GROUPS_IN_CACHE = 1 << 12;

  private final ValueOrder order;
  private final int sign;

  /// Of equal numerics or intervals, which may print differently, PostgreSQL keeps the last.
  private final int losingOrder;

  /// Its first row is a NULL, for the groups that have no value yet.
  private VectorBuilder winners;

  private VectorBuilder spare;

  /// Each group's row among the winners; during a merge, the complement of a row of the chunk.
  private long[] bestRows = {};

  /// Some pairs of a group and an entry of this dictionary that have been compared already.
  private @Nullable TextEntries dictionary;

  private final long[] compared = new long[COMPARED_PAIRS];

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
    int[] rows = groups.scratch().ints(states.rowCount());
    int rowCount = selectContenders(values, ids, states.rowCount(), rows);
    if (known instanceof TextVector texts && groupCount > MAX_GROUPS_IN_CACHE) {
      int[] rivals = groups.scratch().ints(rowCount);
      for (int i = 0; i < rowCount; i++) {
        rivals[i] = (int) bestRows[ids[rows[i]]];
      }
      Prefetch.rows(texts, rivals, 0, rowCount);
    }
    for (int i = 0; i < rowCount; i++) {
      int row = rows[i];
      int best = (int) bestRows[ids[row]];
      if (best == 0
          || sign * order.compare(values, row, best < 0 ? values : known, best < 0 ? ~best : best)
              < losingOrder) {
        bestRows[ids[row]] = ~row;
      }
    }
    int[] won = groups.scratch().ints(states.rowCount());
    int count = 0;
    for (int i = 0; i < rowCount; i++) {
      int row = rows[i];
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
    dictionary = null;
    winners.clear();
    winners.appendNull();
  }

  private int selectContenders(Vector values, int[] ids, int count, int[] rows) {
    if (!(values instanceof TextVector text && text.entries().isDictionary())) {
      System.arraycopy(Rows.all(), 0, rows, 0, count);
      return count;
    }
    if (text.entries() != dictionary) {
      dictionary = text.entries();
      Arrays.fill(compared, -1);
    }
    int found = 0;
    for (int row = 0; row < count; row++) {
      long pair = (long) ids[row] << Integer.SIZE | text.entry(row);
      int place = 37 * ids[row] + text.entry(row) & COMPARED_PAIRS - 1;
      if (compared[place] != pair) {
        compared[place] = pair;
        rows[found++] = row;
      }
    }
    return found;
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
