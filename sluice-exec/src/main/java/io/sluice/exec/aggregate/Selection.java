package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Floats;
import io.sluice.data.vector.LongVector;
import io.sluice.plan.SortKey;
import java.util.concurrent.ThreadLocalRandom;

/// Finds the rows at a few positions of an order in linear time, without sorting the rest. It
/// serves one task, for values of one lane.
final class Selection {
  private static final int MAX_INSERTION_ROWS = 8;

  private final boolean isFloat;
  private final long flip;
  private long[] ranks = {};
  private int[] rows = {};
  private int count;

  Selection(SortKey key) {
    isFloat = key.column().type().kind().isFloat();
    flip = key.descending() ? -1 : 0;
  }

  /// Takes a group's rows, in any order.
  void load(LongVector values, int[] groupRows, int from, int count, Scratch scratch) {
    this.count = count;
    ranks = scratch.longs(count);
    rows = scratch.ints(count);
    System.arraycopy(groupRows, from, rows, 0, count);
    for (int i = 0; i < count; i++) {
      ranks[i] = values.values()[rows[i]];
    }
    for (int i = 0; i < count; i++) {
      ranks[i] = (isFloat ? Floats.rank(ranks[i]) : ranks[i]) ^ flip;
    }
  }

  /// The row at a position.
  int select(int position) {
    int from = 0;
    int to = count;
    while (to - from > MAX_INSERTION_ROWS) {
      long pivot = pivot(from, to);
      int split = moveFirst(from, to, pivot, false);
      if (position < split) {
        to = split;
      } else if (split > from) {
        from = split;
      } else {
        // The pivot is the least, and may be repeated any number of times.
        from = moveFirst(from, to, pivot, true);
        if (position < from) {
          return rows[position];
        }
      }
    }
    for (int next = from; next <= position; next++) {
      swap(next, least(next, to));
    }
    return rows[position];
  }

  /// The row after the position that was last selected.
  int after(int position) {
    return rows[least(position + 1, count)];
  }

  /// Random, so that no order of rows is slow.
  private long pivot(int from, int to) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long first = ranks[random.nextInt(from, to)];
    long second = ranks[random.nextInt(from, to)];
    return Math.clamp(
        ranks[random.nextInt(from, to)], Math.min(first, second), Math.max(first, second));
  }

  /// Moves the ranks below the pivot, or else those equal to it, to the front without a branch.
  private int moveFirst(int from, int to, long pivot, boolean takesEqual) {
    int split = from;
    for (int i = from; i < to; i++) {
      long rank = ranks[i];
      swap(i, split);
      // The sign of a difference that cannot overflow.
      long difference = rank - pivot;
      long isBelow = (difference ^ (rank ^ pivot) & (difference ^ rank)) >>> 63;
      split += (int) (takesEqual ? ~(difference | -difference) >>> 63 : isBelow);
    }
    return split;
  }

  private int least(int from, int to) {
    int least = from;
    for (int i = from + 1; i < to; i++) {
      least = ranks[i] < ranks[least] ? i : least;
    }
    return least;
  }

  private void swap(int left, int right) {
    long rank = ranks[left];
    ranks[left] = ranks[right];
    ranks[right] = rank;
    int row = rows[left];
    rows[left] = rows[right];
    rows[right] = row;
  }
}
