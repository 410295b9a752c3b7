package io.sluice.storage;

import java.util.List;

/// The step from one [TableManifest] to the next. A segment leaves when its last row is deleted.
///
/// @param put new segments, or new places for the rows of old ones; applied after the deletions
public record ManifestEdit(List<Deletion> deleted, List<PlacedSegment> put) {
  public ManifestEdit {
    deleted = List.copyOf(deleted);
    put = List.copyOf(put);
  }

  public boolean isEmpty() {
    return deleted.isEmpty() && put.isEmpty();
  }
}
