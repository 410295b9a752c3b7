package io.sluice.storage;

import io.sluice.storage.Morsel.Slice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Cuts runs, given in order, into morsels.
///
/// The cuts depend only on row counts and nodes, and not on where tasks happened to end their
/// segments. Morsels become the batches of what is written from them, whose order must not vary,
/// and nodes take turns at the morsels of their replicas. So deleted rows count too.
final class MorselCutter {
  static final int MORSEL_ROWS = 1 << 16;

  /// The last morsel of a node's stretch takes a remainder rather than leave it alone.
  private static final int MAX_MORSEL_ROWS = MORSEL_ROWS * 3 / 2;

  private final List<Morsel> morsels = new ArrayList<>();
  private final Deque<Slice> waiting = new ArrayDeque<>();
  private final Map<Long, BitSet> deletedBySegment = new HashMap<>();
  private int waitingRows;
  private int node;

  void add(SegmentInfo segment, SegmentInfo.Run run, long firstId, @Nullable BitSet deleted) {
    if (deleted != null) {
      deletedBySegment.put(segment.id(), deleted);
    }
    if (segment.node() != node) {
      cut(waitingRows);
      node = segment.node();
    }
    Slice last = waiting.peekLast();
    if (last != null
        && last.segmentId() == segment.id()
        && last.firstRow() + last.rowCount() == run.firstRow()
        && last.firstId() + last.rowCount() == firstId) {
      waiting.removeLast();
      waiting.add(
          new Slice(
              segment.id(),
              last.firstRow(),
              last.rowCount() + run.rowCount(),
              last.firstId(),
              null));
    } else {
      waiting.add(new Slice(segment.id(), run.firstRow(), run.rowCount(), firstId, null));
    }
    waitingRows += run.rowCount();
    while (waitingRows > MAX_MORSEL_ROWS) {
      cut(MORSEL_ROWS);
    }
  }

  List<Morsel> finish() {
    cut(waitingRows);
    return List.copyOf(morsels);
  }

  private void cut(int rowCount) {
    if (rowCount == 0) {
      return;
    }
    List<Slice> slices = new ArrayList<>();
    for (int missing = rowCount; missing > 0; ) {
      Slice next = waiting.removeFirst();
      int taken = Math.min(missing, next.rowCount());
      BitSet deleted = deletedBySegment.get(next.segmentId());
      if (deleted == null || deleted.nextClearBit(next.firstRow()) < next.firstRow() + taken) {
        slices.add(
            new Slice(
                next.segmentId(),
                next.firstRow(),
                taken,
                next.firstId(),
                deleted == null ? null : deleted.get(next.firstRow(), next.firstRow() + taken)));
      }
      if (taken < next.rowCount()) {
        waiting.addFirst(
            new Slice(
                next.segmentId(),
                next.firstRow() + taken,
                next.rowCount() - taken,
                next.firstId() + taken,
                null));
      }
      missing -= taken;
    }
    waitingRows -= rowCount;
    if (!slices.isEmpty()) {
      morsels.add(new Morsel(node, slices));
    }
  }
}
