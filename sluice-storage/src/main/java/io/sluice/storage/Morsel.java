package io.sluice.storage;

import java.util.List;

/// The rows that one task scans at a time, all on one node.
public record Morsel(int node, List<Slice> slices) {
  public Morsel {
    slices = List.copyOf(slices);
  }

  /// Adjacent rows of one segment.
  public record Slice(long segmentId, int firstRow, int rowCount) {}

  public int rowCount() {
    return slices.stream().mapToInt(Slice::rowCount).sum();
  }
}
