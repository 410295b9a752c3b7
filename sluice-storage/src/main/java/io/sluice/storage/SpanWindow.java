package io.sluice.storage;

import io.sluice.plan.catalog.Distribution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Adjacent spans of a table, with what it would cost and gain to write them again.
final class SpanWindow {
  private static final int MAX_ROWS_PER_SHARD = 8 * MorselCutter.MORSEL_ROWS;
  private static final int MAX_SPANS = 8192;
  private static final int MIN_ROWS_PER_VISIT = 1024;

  /// A segment's size is its rows or its bytes in this unit, whichever is more.
  private static final int BYTES_PER_SIZE = 512;

  private final TableManifest manifest;
  private final Map<Long, Integer> extentsSeen = new HashMap<>();
  private final Map<Integer, Long> sizeOnShard = new HashMap<>();
  private final List<PlacedSegment> whole = new ArrayList<>();
  private long from = Long.MAX_VALUE;
  private long to;
  private long liveRows;
  private long deadRows;
  private long bytes;
  private int spanCount;
  private int shardVisits;
  private int lastShard = -1;

  SpanWindow(TableManifest manifest) {
    this.manifest = manifest;
  }

  static long sizeOf(PlacedSegment segment) {
    return Math.max(1, segment.info().bytes() / BYTES_PER_SIZE / segment.info().rowCount())
        * segment.liveRows();
  }

  void add(Span span) {
    PlacedSegment segment = span.segment();
    int live = span.liveRows().cardinality();
    long liveBytes = segment.info().bytes() * live / segment.info().rowCount();
    from = Math.min(from, span.extent().position());
    to = Math.max(to, span.extent().end());
    liveRows += live;
    bytes += liveBytes;
    spanCount++;
    sizeOnShard.merge(span.shard(), Math.max(live, liveBytes / BYTES_PER_SIZE), Long::sum);
    shardVisits += span.shard() == lastShard ? 0 : 1;
    lastShard = span.shard();
    if (extentsSeen.merge(segment.id(), 1, Integer::sum) == segment.extents().size()) {
      whole.add(segment);
      deadRows += segment.info().rowCount() - segment.liveRows();
    }
  }

  boolean isEmpty() {
    return spanCount == 0;
  }

  boolean isFull(long maxBytes) {
    return bytes >= maxBytes
        || spanCount >= MAX_SPANS
        || liveRows >= (long) MAX_ROWS_PER_SHARD * Math.max(1, sizeOnShard.size());
  }

  /// Whether every segment with a span in it lies wholly in it.
  boolean isClosed() {
    return whole.size() == extentsSeen.size();
  }

  List<PlacedSegment> wholeSegments() {
    return whole;
  }

  int shardCount() {
    return sizeOnShard.size();
  }

  long liveRows() {
    return liveRows;
  }

  /// The deleted rows whose space a copy would free.
  long deadRows() {
    return deadRows;
  }

  /// Whether a copy would leave the table with fewer segments.
  boolean savesSegments() {
    long needed =
        isScattered()
            ? 1
            : sizeOnShard.values().stream()
                .mapToLong(size -> Math.ceilDiv(size, MorselCutter.MORSEL_ROWS))
                .sum();
    return whole.size() > needed;
  }

  Stretch stretch() {
    return new Stretch(from, to, isScattered());
  }

  private boolean isScattered() {
    return manifest.definition().distribution() instanceof Distribution.RoundRobin
        && shardVisits > shardCount()
        && liveRows < (long) shardVisits * MIN_ROWS_PER_VISIT
        && sizeOnShard.values().stream().mapToLong(Long::longValue).sum()
            <= MorselCutter.MORSEL_ROWS;
  }
}
