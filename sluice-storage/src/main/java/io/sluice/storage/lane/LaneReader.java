package io.sluice.storage.lane;

import io.sluice.data.memory.Allocator;
import java.util.Arrays;

/// Decodes the selected rows of lanes, in the way that suits the selection's density. One task's.
public final class LaneReader {
  /// Below one row in this many, fetching rows singly beats unpacking all.
  private static final int SPARSE_RATIO = 12;

  private final long[] unpacked;
  private final long[] staged;

  public LaneReader(Allocator allocator) {
    unpacked = allocator.longs(Lane.MAX_ROWS);
    staged = allocator.longs(Lane.MAX_ROWS);
  }

  /// The selected values, in an array that is good until the next call.
  public long[] read(Lane lane, Selection selection) {
    read(lane, selection, staged, 0);
    return staged;
  }

  /// All values, in an array that is good until the next call.
  public long[] readAll(Lane lane, int rowCount) {
    lane.unpack(rowCount, staged);
    return staged;
  }

  /// Writes the selected values from `at` on, in an array of at least [Lane#MAX_ROWS].
  public void read(Lane lane, Selection selection, long[] out, int at) {
    int count = selection.count();
    if (lane instanceof Lane.Constant(long value)) {
      Arrays.fill(out, at, at + count, value);
    } else if (lane instanceof PackedLane packed
        && count >= packed.bits() * 2
        && count * 3 < selection.blockRows()) {
      packed.gatherThrough(unpacked, selection.positions(), count, out, at);
    } else if (count * SPARSE_RATIO < selection.blockRows()) {
      lane.gather(selection.positions(), count, out, at);
    } else if (selection.hasRuns()) {
      long[] all = at == 0 ? out : unpacked;
      lane.unpack(selection.blockRows(), all);
      copyRuns(all, selection, out, at);
    } else {
      lane.unpack(selection.blockRows(), unpacked);
      gather(unpacked, selection.positions(), count, out, at);
    }
  }

  private static void copyRuns(long[] all, Selection selection, long[] out, int at) {
    for (int run = 0; run < selection.runCount(); run++) {
      int start = selection.runStart(run);
      int length = selection.runEnd(run) - start;
      if (all != out || start != at) {
        System.arraycopy(all, start, out, at, length);
      }
      at += length;
    }
  }

  private static void gather(long[] all, int[] positions, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = all[positions[i]];
    }
  }
}
