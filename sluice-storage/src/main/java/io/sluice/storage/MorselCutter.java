package io.sluice.storage;

import io.sluice.storage.Morsel.Slice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/// Cuts runs, given in order, into morsels.
///
/// The cuts depend only on row counts and nodes, and not on where tasks happened to end their
/// segments. Morsels become the batches of what is written from them, whose order must not vary.
final class MorselCutter {
  private static final int MORSEL_ROWS = 1 << 16;

  /// The last morsel of a node's stretch takes a remainder rather than leave it alone.
  private static final int MAX_MORSEL_ROWS = MORSEL_ROWS * 3 / 2;

  private final List<Morsel> morsels = new ArrayList<>();
  private final Deque<Slice> waiting = new ArrayDeque<>();
  private int waitingRows;
  private int node;

  void add(SegmentInfo segment, SegmentInfo.Run run) {
    if (segment.node() != node) {
      cut(waitingRows);
      node = segment.node();
    }
    Slice last = waiting.peekLast();
    if (last != null
        && last.segmentId() == segment.id()
        && last.firstRow() + last.rowCount() == run.firstRow()) {
      waiting.removeLast();
      waiting.add(new Slice(segment.id(), last.firstRow(), last.rowCount() + run.rowCount()));
    } else {
      waiting.add(new Slice(segment.id(), run.firstRow(), run.rowCount()));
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
      slices.add(new Slice(next.segmentId(), next.firstRow(), taken));
      if (taken < next.rowCount()) {
        waiting.addFirst(
            new Slice(next.segmentId(), next.firstRow() + taken, next.rowCount() - taken));
      }
      missing -= taken;
    }
    waitingRows -= rowCount;
    morsels.add(new Morsel(node, slices));
  }
}
