package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneWriter;
import io.sluice.storage.memory.BlockSpace;
import java.util.Arrays;

/// Encodes values of a fixed size.
final class LaneColumnWriter extends ColumnWriter {
  private final SqlType type;

  LaneColumnWriter(SqlType type, LaneWriter lanes) {
    super(lanes);
    this.type = type;
  }

  @Override
  public void write(Vector vector, int rowCount, BlockSpace space, Allocator temporary) {
    Lane nulls = lanes.writeNulls(vector.nulls(), rowCount, space);
    long[][] values = lanesOf(vector, rowCount);
    Lane[] written = new Lane[values.length];
    for (int lane = 0; lane < values.length; lane++) {
      written[lane] =
          lanes.write(values[lane], nulls == null ? null : vector.nulls(), rowCount, space);
    }
    blocks.add(new Block.Lanes(rowCount, nulls, written));
  }

  private long[][] lanesOf(Vector vector, int rowCount) {
    if (vector instanceof WideVector wide) {
      return type.isFixedNumeric() && fitsOneLane(wide, rowCount)
          ? new long[][] {wide.low()}
          : Arrays.copyOf(wide.lanes(), type.lanes());
    }
    return new long[][] {((LongVector) vector).values()};
  }

  private static boolean fitsOneLane(WideVector wide, int rowCount) {
    for (int row = 0; row < rowCount; row++) {
      if (!Numerics.fitsLong(wide.low()[row], wide.high()[row]) && !wide.isNull(row)) {
        return false;
      }
    }
    return true;
  }
}
