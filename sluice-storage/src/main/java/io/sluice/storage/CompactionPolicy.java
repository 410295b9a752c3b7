package io.sluice.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Chooses the next stretch of a table to write again.
///
/// Small segments merge in tiers: many neighbours of about one size become one of the next. So a
/// row is copied a few times on its way to a full segment, however large the table is.
public final class CompactionPolicy {
  /// The tiers, each by the size that its segments stay under.
  private static final long[] TIER_SIZES = {128, 2048, 32768};

  /// How many of a tier's segments wait for a merge in each shard.
  private static final int[] TIER_SEGMENTS = {32, 16, 16};

  /// A segment is rewritten once it has lost one row in so many.
  private static final int ROWS_PER_DELETED = 3;

  private static final int MIN_WASTED_BYTES = 4096;

  /// The most live rows that are copied for each deleted one that goes.
  private static final int MAX_COPIES_PER_DELETED = 16;

  private final TableManifest manifest;
  private final long from;
  private final long maxBytes;
  private final List<Span> spans;

  /// That of each span's segment.
  private final long[] sizes;

  /// @param from the rows before this position are left alone
  /// @param maxBytes about the most to copy at a time
  public CompactionPolicy(TableManifest manifest, long from, long maxBytes) {
    this.manifest = manifest;
    this.from = from;
    this.maxBytes = maxBytes;
    spans = manifest.spans(from, manifest.end());
    sizes = spans.stream().map(Span::segment).mapToLong(SpanWindow::sizeOf).toArray();
  }

  /// A stretch that is well worth its copy.
  public Optional<Stretch> due() {
    for (int tier = 0; tier < TIER_SIZES.length; tier++) {
      Optional<Stretch> small = smallSegments(tier);
      if (small.isPresent()) {
        return small;
      }
    }
    return deletedRows();
  }

  /// The first stretch that a copy would improve at all or, if `isForced`, simply the first.
  public Optional<Stretch> first(boolean isForced) {
    SpanWindow window = new SpanWindow(manifest);
    for (List<Span> group : closedGroups()) {
      boolean isImperfect =
          isForced
              || group.stream().map(Span::segment).anyMatch(each -> !each.deleted().isEmpty())
              || group.stream().map(Span::segment).allMatch(CompactionPolicy::isSmall);
      for (int i = 0; isImperfect && i < group.size() && !window.isFull(maxBytes); i++) {
        window.add(group.get(i));
      }
      if (window.isFull(maxBytes) || !isImperfect && isImproved(window)) {
        return Optional.of(clipped(window));
      }
      if (!isImperfect) {
        window = new SpanWindow(manifest);
      }
    }
    return (isForced ? !window.isEmpty() : isImproved(window))
        ? Optional.of(clipped(window))
        : Optional.empty();
  }

  private static boolean isImproved(SpanWindow window) {
    return window.deadRows() > 0 || window.savesSegments();
  }

  /// Cuts the spans wherever no segment has rows on both sides.
  private List<List<Span>> closedGroups() {
    List<List<Span>> groups = new ArrayList<>();
    long reach = -1;
    for (Span span : spans) {
      if (span.extent().position() >= reach) {
        groups.add(new ArrayList<>());
      }
      groups.getLast().add(span);
      reach = Math.max(reach, span.segment().extents().getLast().end());
    }
    return groups;
  }

  private Optional<Stretch> smallSegments(int tier) {
    int first = 0;
    for (int next = 0; next <= spans.size(); next++) {
      if (next == spans.size() || sizes[next] >= TIER_SIZES[tier]) {
        Optional<Stretch> merge =
            next - first < TIER_SEGMENTS[tier]
                ? Optional.empty()
                : merge(spans.subList(first, next), tier);
        if (merge.isPresent()) {
          return merge;
        }
        first = next + 1;
      }
    }
    return Optional.empty();
  }

  /// Smaller segments among those of the tier go along, but do not count.
  private Optional<Stretch> merge(List<Span> neighbours, int tier) {
    SpanWindow window = new SpanWindow(manifest);
    for (int i = 0; i < neighbours.size() && !window.isFull(maxBytes); i++) {
      window.add(neighbours.get(i));
    }
    long least = tier == 0 ? 0 : TIER_SIZES[tier - 1];
    long count =
        window.wholeSegments().stream().filter(each -> SpanWindow.sizeOf(each) >= least).count();
    boolean isDue =
        window.isFull(maxBytes) || count >= (long) TIER_SEGMENTS[tier] * window.shardCount();
    return isDue && window.savesSegments() ? Optional.of(clipped(window)) : Optional.empty();
  }

  /// From a wasteful segment's first row to its last, and on while more of the kind follow.
  private Optional<Stretch> deletedRows() {
    for (int next = 0; next < spans.size(); ) {
      if (!beginsWaste(spans.get(next))) {
        next++;
        continue;
      }
      SpanWindow window = new SpanWindow(manifest);
      long reach = -1;
      for (; next < spans.size(); next++) {
        Span span = spans.get(next);
        if (window.isEmpty() || beginsWaste(span) && !window.isFull(maxBytes)) {
          reach = Math.max(reach, span.segment().extents().getLast().end());
        }
        if (span.extent().position() >= reach) {
          break;
        }
        window.add(span);
      }
      if (window.deadRows() * MAX_COPIES_PER_DELETED >= window.liveRows()) {
        return Optional.of(clipped(window));
      }
    }
    return Optional.empty();
  }

  private Stretch clipped(SpanWindow window) {
    Stretch all = window.stretch();
    return new Stretch(Math.max(from, all.from()), all.to(), all.isScattered());
  }

  private static boolean isSmall(PlacedSegment segment) {
    return SpanWindow.sizeOf(segment) < TIER_SIZES[TIER_SIZES.length - 1];
  }

  private static boolean beginsWaste(Span span) {
    return span.extent().equals(span.segment().extents().getFirst()) && isWasteful(span.segment());
  }

  private static boolean isWasteful(PlacedSegment segment) {
    long deleted = segment.deleted().cardinality();
    int rows = segment.info().rowCount();
    return deleted * ROWS_PER_DELETED >= rows
        && (deleted >= TIER_SIZES[1]
            || segment.info().bytes() * deleted / rows >= MIN_WASTED_BYTES);
  }
}
