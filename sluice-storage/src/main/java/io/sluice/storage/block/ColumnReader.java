package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.Selection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Collects the selected rows of one or more blocks, up to [Lane#MAX_ROWS] in all, into a vector
/// whose arrays it reuses. One task's.
public abstract sealed class ColumnReader permits LaneColumnReader, TextColumnReader {
  final LaneReader lanes;
  final Allocator allocator;
  int size;
  private final boolean[] nulls;
  private boolean hasNulls;

  ColumnReader(LaneReader lanes, Allocator allocator) {
    this.lanes = lanes;
    this.allocator = allocator;
    nulls = allocator.booleans(Lane.MAX_ROWS);
  }

  public static ColumnReader of(SqlType type, LaneReader lanes, Allocator allocator) {
    return type.lanes() == 0
        ? new TextColumnReader(lanes, allocator)
        : new LaneColumnReader(type, lanes, allocator);
  }

  /// Whether the rows so far must be taken before any of this block are added.
  public boolean needsBreakBefore(Block block) {
    return false;
  }

  public final void append(Block block, Selection selection) {
    appendValues(block, selection);
    appendNulls(block.nulls(), selection);
    size += selection.count();
  }

  /// The rows appended since the last call, good until the next are.
  public final Vector take() {
    Vector vector = view(hasNulls ? nulls : null);
    size = 0;
    hasNulls = false;
    return vector;
  }

  abstract void appendValues(Block block, Selection selection);

  abstract Vector view(boolean @Nullable [] nulls);

  private void appendNulls(@Nullable Lane flags, Selection selection) {
    int count = selection.count();
    if (flags == null) {
      if (hasNulls) {
        Arrays.fill(nulls, size, size + count, false);
      }
      return;
    }
    if (!hasNulls) {
      Arrays.fill(nulls, 0, size, false);
    }
    long[] ones = lanes.read(flags, selection);
    long any = 0;
    for (int i = 0; i < count; i++) {
      nulls[size + i] = ones[i] != 0;
      any |= ones[i];
    }
    hasNulls |= any != 0;
  }
}
