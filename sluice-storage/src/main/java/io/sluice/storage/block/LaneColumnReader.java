package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.Selection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Decodes values of a fixed size. A fixed numeric stays in one lane until a block has two.
final class LaneColumnReader extends ColumnReader {
  private final boolean isFloat;
  private final long[][] values;
  private int laneCount;
  private long min;
  private long max;

  LaneColumnReader(SqlType type, LaneReader lanes, Allocator allocator) {
    super(lanes, allocator);
    isFloat = type.kind().isFloat();
    values = new long[type.lanes()][];
    Arrays.setAll(values, _ -> allocator.longs(Lane.MAX_ROWS));
  }

  @Override
  void appendValues(Block block, Selection selection) {
    Lane[] stored = ((Block.Lanes) block).lanes();
    if (size == 0) {
      laneCount = stored.length;
      min = Long.MAX_VALUE;
      max = Long.MIN_VALUE;
    } else if (stored.length > laneCount) {
      laneCount = stored.length;
      extendSigns(0, size);
    }
    for (int lane = 0; lane < stored.length; lane++) {
      lanes.read(stored[lane], selection, values[lane], size);
    }
    if (stored.length < laneCount) {
      extendSigns(size, size + selection.count());
    }
    boolean isAllNull = block.nulls() instanceof Lane.Constant;
    if (!isAllNull) {
      min = Math.min(min, stored[0].min());
      max = Math.max(max, stored[0].max());
    }
  }

  @Override
  Vector view(boolean @Nullable [] nulls) {
    if (laneCount > 1) {
      return new WideVector(values, nulls);
    }
    if (isFloat) {
      return new LongVector(values[0], nulls);
    }
    return min > max
        ? new LongVector(values[0], nulls, 0, 0)
        : new LongVector(values[0], nulls, min, max);
  }

  private void extendSigns(int from, int to) {
    for (int row = from; row < to; row++) {
      values[1][row] = values[0][row] >> 63;
    }
  }
}
