package io.sluice.storage;

import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/// A segment as part of a table: where its rows stand in the table's order, and which are gone.
///
/// @param extents by ascending position. Rows outside them are among the deleted.
/// @param deleted nobody changes it once it is here
public record PlacedSegment(SegmentInfo info, List<Extent> extents, BitSet deleted) {
  public PlacedSegment {
    extents = List.copyOf(extents);
  }

  /// Adjacent rows of a segment that follow one another in the table.
  ///
  /// @param position that of its first row. Positions ascend with the table's order, may have gaps,
  ///   and are the same for a row in every replica.
  public record Extent(long position, int firstRow, int rowCount) {
    public long end() {
      return position + rowCount;
    }
  }

  public long id() {
    return info.id();
  }

  public int liveRows() {
    return info.rowCount() - deleted.cardinality();
  }

  PlacedSegment movedBy(long positions) {
    return positions == 0
        ? this
        : new PlacedSegment(
            info,
            extents.stream()
                .map(
                    each ->
                        new Extent(each.position() + positions, each.firstRow(), each.rowCount()))
                .toList(),
            deleted);
  }

  PlacedSegment without(BitSet rows) {
    BitSet all = (BitSet) deleted.clone();
    all.or(rows);
    return new PlacedSegment(info, extents, all);
  }

  Extent extentAt(long position) {
    return extents.get(
        extents.size() == 1
            ? 0
            : Collections.binarySearch(
                extents, new Extent(position, 0, 0), Comparator.comparingLong(Extent::position)));
  }
}
