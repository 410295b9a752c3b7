package io.sluice.storage;

import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.ColumnFilter.Range;
import io.sluice.storage.block.Block;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.RangeMatcher;
import io.sluice.storage.segment.SegmentView;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Applies a scan's ranges to blocks. The bounds of a block settle what they can, and the range
/// that covers the least of its block goes first. One task's.
final class ScanRanges {
  private static final double MAX_USEFUL_SHARE = 0.5;

  /// Those that are fixed, and then perhaps the moving one as it stands for the current block.
  private final Range[] ranges;

  private final int fixedCount;
  private final ColumnFilter.@Nullable Moving moving;

  /// For the current block, the share of each column's span that passes, until its range is
  /// applied.
  private final double[] shares;

  ScanRanges(List<ColumnFilter> filters) {
    record Key(int ordinal, boolean isOptional) {}
    Map<Key, Range> byColumn = new LinkedHashMap<>();
    for (ColumnFilter filter : filters) {
      if (filter instanceof Range range) {
        byColumn.merge(new Key(range.ordinal(), range.isOptional()), range, ScanRanges::intersect);
      }
    }
    fixedCount = byColumn.size();
    ranges = byColumn.values().toArray(new Range[fixedCount + 1]);
    moving =
        filters.stream()
            .filter(ColumnFilter.Moving.class::isInstance)
            .map(ColumnFilter.Moving.class::cast)
            .findAny()
            .orElse(null);
    shares = new double[ranges.length];
  }

  /// Whether the segment's bounds rule out all its rows, of which the scan has `rowCount`.
  boolean excludes(SegmentView segment, int rowCount) {
    for (Range range : Arrays.asList(ranges).subList(0, fixedCount)) {
      if (!segment.overlaps(range.ordinal(), range.min(), range.max())) {
        range.onRemoved().accept(rowCount);
        return true;
      }
    }
    return false;
  }

  /// Narrows the matcher, or returns false if no row passes.
  boolean apply(ScanBlocks blocks, RangeMatcher matcher) {
    int count = fixedCount;
    Range current =
        moving == null
            ? null
            : moving.cutoff().range(moving.ordinal(), blocks.of(moving.ordinal()).nulls() != null);
    if (current != null) {
      ranges[count++] = current;
    }
    if (count == 0) {
      return true;
    }
    shares[fixedCount] = Double.POSITIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      Lane values = blocks.of(ranges[i].ordinal()).mainLane();
      long low = Math.max(ranges[i].min(), values.min());
      long high = Math.min(ranges[i].max(), values.max());
      if (low > high) {
        ranges[i].onRemoved().accept(matcher.count());
        return false;
      }
      shares[i] =
          ((double) high - (double) low + 1) / ((double) values.max() - (double) values.min() + 1);
    }

    for (int applied = 0; applied < count; applied++) {
      int next = mostSelective();
      boolean isWorthApplying = !ranges[next].isOptional() || shares[next] <= MAX_USEFUL_SHARE;
      shares[next] = Double.POSITIVE_INFINITY;
      if (!isWorthApplying) {
        continue;
      }
      Block block = blocks.of(ranges[next].ordinal());
      Lane nulls = block.nulls();
      int before = matcher.count();
      if (matcher.retain(block.mainLane(), ranges[next].min(), ranges[next].max())
          && nulls != null) {
        matcher.retain(nulls, 0, 0);
      }
      ranges[next].onRemoved().accept(before - matcher.count());
      if (matcher.count() == 0) {
        return false;
      }
    }

    return true;
  }

  private static Range intersect(Range left, Range right) {
    long min = Math.max(left.min(), right.min());
    long max = Math.min(left.max(), right.max());
    return new Range(left.ordinal(), min, max, left.isOptional(), left.onRemoved());
  }

  private int mostSelective() {
    int best = 0;
    for (int i = 1; i < shares.length; i++) {
      best = shares[i] < shares[best] ? i : best;
    }

    return best;
  }
}
