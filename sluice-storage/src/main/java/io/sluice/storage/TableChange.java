package io.sluice.storage;

import java.util.List;

/// What one statement did to one table, on all nodes. It names rows by their segments, so it can be
/// applied to any later version that still has them.
public record TableChange(List<SegmentInfo> added, List<Deletion> deleted) {
  public TableChange {
    added = List.copyOf(added);
    deleted = List.copyOf(deleted);
  }
}
