package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One slot's running value for each group. It leaves out NULL states, and knows which groups have
/// had nothing else, so that its subclasses never meet a NULL.
abstract sealed class Accumulator
    permits BitFold,
        FloatMoments,
        DistinctHashes,
        ExactSum,
        FloatSum,
        VariableSum,
        IntervalSum,
        LaneExtreme,
        AnyExtreme {
  final Slot slot;
  final Lease lease;
  int groupCount;

  /// Null until a NULL comes, since every group begins with a row.
  private boolean @Nullable [] isEmpty;

  Accumulator(Slot slot, Lease lease) {
    this.slot = slot;
    this.lease = lease;
  }

  /// Merges the slot's columns into the groups.
  final void add(Chunk states, RowGroups groups) {
    int oldCount = groupCount;
    groupCount = groups.groupCount();
    addGroups(oldCount);
    boolean[] nulls = states.column(0).nulls();
    if (nulls == null && isEmpty == null) {
      merge(states, groups);
      return;
    }
    boolean[] empty = emptyFlags(oldCount);
    Chunk present = states;
    RowGroups presentGroups = groups;
    if (nulls != null) {
      int[] rows = groups.scratch().ints(states.rowCount());
      int count = Rows.select(nulls, false, 0, states.rowCount(), rows);
      present = states.gather(rows, count, groups.scratch());
      present.columns()[0] = present.column(0).withNulls(null);
      presentGroups = groups.gather(rows, count);
    }
    int[] ids = presentGroups.ids();
    for (int row = 0; row < present.rowCount(); row++) {
      empty[ids[row]] = false;
    }
    merge(present, presentGroups);
    if (presentGroups != groups) {
      presentGroups.runDeferredSums();
    }
  }

  /// Copies out the slot's columns for a range of groups.
  final Vector[] states(int from, int count, Allocator allocator) {
    Vector[] states = copyStates(from, count, allocator);
    states[0] = states[0].withNulls(Nulls.copy(isEmpty, from, count, allocator));
    return states;
  }

  /// About how much text the states of all groups have.
  long textBytes() {
    return 0;
  }

  /// About what it holds outside the lease.
  long heapBytes() {
    return 0;
  }

  /// Forgets all groups.
  void clear() {
    groupCount = 0;
    if (isEmpty != null) {
      lease.free(isEmpty);
      isEmpty = null;
    }
  }

  /// Starts the groups from `from` up to [#groupCount] with the value that changes no other.
  abstract void addGroups(int from);

  abstract void merge(Chunk states, RowGroups groups);

  abstract Vector[] copyStates(int from, int count, Allocator allocator);

  /// The lane with room for all groups, where those from `from` on have the initial value.
  final long[] extend(long[] lane, int from, long initial) {
    long[] extended = lane;
    if (lane.length < groupCount) {
      extended = lease.longs(groupCount);
      System.arraycopy(lane, 0, extended, 0, from);
      if (lane.length > 0) {
        lease.free(lane);
      }
    }
    Arrays.fill(extended, from, groupCount, initial);
    return extended;
  }

  /// A range of groups, with the bounds that later operators thrive on.
  static LongVector copyBounded(long[] lane, int from, int count, Allocator allocator) {
    return bounded(new LongVector(lane, null).copy(from, count, allocator).values(), count);
  }

  static LongVector bounded(long[] values, int count) {
    KeyRange range = KeyRange.measure(new LongVector(values, null), count);
    return new LongVector(values, null, range.min(), range.max());
  }

  private boolean[] emptyFlags(int oldCount) {
    boolean[] flags = isEmpty;
    if (flags == null || flags.length < groupCount) {
      flags = Rows.newFlags(groupCount, lease);
      if (isEmpty != null) {
        System.arraycopy(isEmpty, 0, flags, 0, oldCount);
        lease.free(isEmpty);
      }
      isEmpty = flags;
    }
    Arrays.fill(flags, oldCount, groupCount, true);
    return flags;
  }
}
