package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.storage.block.Block;
import io.sluice.storage.segment.SegmentView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The place of one task's scan in a segment.
///
/// A block is a chain of small objects that ends at a page of its own, and following it costs as
/// much as filtering its rows. So the first use of a column also touches its next blocks, whose
/// cache misses then overlap.
final class ScanBlocks {
  private static final int BLOCKS_AHEAD = 16;

  /// For each column, the first block that has not been touched.
  private final int[] untouched;

  private @Nullable SegmentView segment;
  private int index;
  private int endIndex;

  /// Keeps the compiler from dropping the reads.
  @SuppressWarnings("unused")
  private long touched;

  ScanBlocks(int columnCount) {
    untouched = new int[columnCount];
  }

  /// Moves to the first of the blocks that have the rows from `firstRow` up to `endRow`.
  void start(SegmentView view, int firstRow, int endRow) {
    segment = view;
    index = view.blockOf(firstRow);
    endIndex = view.blockOf(endRow - 1) + 1;
    Arrays.fill(untouched, 0);
  }

  void advance() {
    index++;
  }

  SegmentView segment() {
    return requireNonNull(segment);
  }

  int firstRow() {
    return segment().blockStart(index);
  }

  int rowCount() {
    return segment().blockStart(index + 1) - firstRow();
  }

  Block of(int ordinal) {
    SegmentView view = segment();
    if (index >= untouched[ordinal]) {
      untouched[ordinal] = Math.min(index + BLOCKS_AHEAD, endIndex);
      for (int next = index; next < untouched[ordinal]; next++) {
        touched += view.block(ordinal, next).mainLane().get(0);
      }
    }
    return view.block(ordinal, index);
  }
}
