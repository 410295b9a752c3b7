package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.storage.lane.LaneWriter;
import io.sluice.storage.memory.BlockSpace;
import java.util.ArrayList;
import java.util.List;

/// Encodes one column of one task's segments, a block at a time.
public abstract sealed class ColumnWriter permits LaneColumnWriter, TextColumnWriter {

  final LaneWriter lanes;
  final List<Block> blocks = new ArrayList<>();

  ColumnWriter(LaneWriter lanes) {
    this.lanes = lanes;
  }

  public static ColumnWriter of(SqlType type, Encoders encoders) {
    return type.lanes() == 0
        ? new TextColumnWriter(encoders)
        : new LaneColumnWriter(type, encoders.lanes());
  }

  /// Adds a block. The temporary arrays are not needed after the call.
  public abstract void write(Vector vector, int rowCount, BlockSpace space, Allocator temporary);

  /// The blocks written since the last call.
  public Block[] endSegment(BlockSpace space) {
    space.chargeHeap((long) Block.HEAP_BYTES * blocks.size());
    space.trim();
    Block[] written = blocks.toArray(Block[]::new);
    blocks.clear();
    return written;
  }
}
