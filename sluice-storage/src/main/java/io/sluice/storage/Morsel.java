package io.sluice.storage;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows that one task scans at a time, all in one shard.
public record Morsel(int shard, List<Slice> slices) {
  public Morsel {
    slices = List.copyOf(slices);
  }

  /// Adjacent rows of one segment.
  ///
  /// @param firstId the id of its first row
  /// @param deleted the rows of the segment to skip
  public record Slice(
      long segmentId, int firstRow, int rowCount, long firstId, @Nullable BitSet deleted) {}

  public int rowCount() {
    return slices.stream().mapToInt(Slice::rowCount).sum();
  }
}
