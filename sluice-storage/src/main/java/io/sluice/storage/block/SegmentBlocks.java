package io.sluice.storage.block;

import io.sluice.storage.lane.Lane;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/// The blocks of a segment that has just been built. Its columns are cut at the same rows.
///
/// @param blockStarts the first row of each block, and then the row count
/// @param bounds the least and the greatest number in the first lane of each column, side by side
/// @param keyBlocks by the ordinals of their key
public record SegmentBlocks(
    int[] blockStarts,
    Block[][] columns,
    long[] bounds,
    Map<List<Integer>, MemorySegment> keyBlocks) {
  public static SegmentBlocks of(
      int[] blockStarts, Block[][] columns, Map<List<Integer>, MemorySegment> keyBlocks) {
    long[] bounds = new long[2 * columns.length];
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      if (columns[ordinal][0] instanceof Block.Lanes) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (Block block : columns[ordinal]) {
          Lane lane = ((Block.Lanes) block).lanes()[0];
          min = Math.min(min, lane.min());
          max = Math.max(max, lane.max());
        }
        bounds[2 * ordinal] = min;
        bounds[2 * ordinal + 1] = max;
      }
    }
    return new SegmentBlocks(blockStarts, columns, bounds, keyBlocks);
  }

  public int rowCount() {
    return blockStarts[blockStarts.length - 1];
  }
}
