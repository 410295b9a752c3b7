package io.sluice.storage.segment;

import io.sluice.storage.block.Block;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One task's way into a segment. All that it returns has been verified, and is good until it is
/// closed. An open view may pin a mapping, so a task keeps few.
public final class SegmentView implements AutoCloseable {
  private final Segment segment;
  private final int[] blockStarts;
  private final long[] bounds;
  private final Block[] @Nullable [] columns;

  /// @param columns has null for those that are fetched at first use
  SegmentView(Segment segment, int[] blockStarts, long[] bounds, Block[] @Nullable [] columns) {
    this.segment = segment;
    this.blockStarts = blockStarts;
    this.bounds = bounds;
    this.columns = columns;
  }

  public Block block(int ordinal, int index) {
    return column(ordinal)[index];
  }

  /// Also takes the index after the last block.
  public int blockStart(int index) {
    return blockStarts[index];
  }

  public int blockOf(int row) {
    int found = Arrays.binarySearch(blockStarts, row);
    return found >= 0 ? found : -found - 2;
  }

  public int rowCount() {
    return blockStarts[blockStarts.length - 1];
  }

  /// Whether the first lane of a column may hold a number of the range. It reads no block.
  public boolean overlaps(int ordinal, long min, long max) {
    return min <= bounds[2 * ordinal + 1] && max >= bounds[2 * ordinal];
  }

  public long min(int ordinal) {
    return bounds[2 * ordinal];
  }

  public long max(int ordinal) {
    return bounds[2 * ordinal + 1];
  }

  /// What the writer of the key with these ordinals made.
  public MemorySegment keyBlock(List<Integer> ordinals) {
    return segment.keyBlock(ordinals);
  }

  /// The error for the JVM's report that a mapped page could not be read.
  public RuntimeException unreadable(InternalError fault) {
    return segment.unreadable(fault);
  }

  @Override
  public void close() {
    segment.closeView();
  }

  Block[] column(int ordinal) {
    Block[] column = columns[ordinal];
    if (column == null) {
      column = segment.column(ordinal);
      columns[ordinal] = column;
    }
    return column;
  }
}
