package io.sluice.storage;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// A stretch of a table, and the copy of its live rows that is to take its place.
public final class Rewrite {
  private final Stretch stretch;
  private final List<Span> originals;
  private final List<PlacedSegment> copies;
  private final Relocation relocation;

  /// @param seen the version that was read
  /// @param written the stretch's rows in their order, or in that of each shard
  public Rewrite(TableManifest seen, Stretch stretch, List<SegmentInfo> written) {
    this.stretch = stretch;
    originals =
        seen.spans(stretch.from(), stretch.to()).stream()
            .map(span -> span.clip(stretch.from(), stretch.to()))
            .toList();
    copies = RunOrder.place(written, stretch.from(), seen.isReplicated());
    List<Span> arrived =
        copies.stream()
            .flatMap(copy -> copy.extents().stream().map(extent -> new Span(copy, extent)))
            .sorted(Span.BY_POSITION)
            .toList();
    relocation = new Relocation(seen.definition(), originals, arrived);
  }

  public List<SegmentInfo> segments() {
    return copies.stream().map(PlacedSegment::info).toList();
  }

  /// Whether the copy is rid of deleted rows, or has fewer segments.
  public boolean isGain() {
    return originals.stream().anyMatch(span -> !span.segment().deleted().isEmpty())
        || copies.size() < originals.stream().map(span -> span.segment().id()).distinct().count();
  }

  public Relocation relocation() {
    return relocation;
  }

  /// Swaps the copy in. What has been deleted since it was read is deleted from it too. No other
  /// rewrite may have come between.
  public ManifestEdit editOf(TableManifest latest) {
    Map<Long, BitSet> copied = new LinkedHashMap<>();
    for (Span span : originals) {
      BitSet rows = copied.computeIfAbsent(span.segment().id(), _ -> new BitSet(0));
      rows.set(span.extent().firstRow(), span.extent().firstRow() + span.extent().rowCount());
      rows.andNot(span.segment().deleted());
    }
    List<Deletion> leaving = new ArrayList<>();
    List<Deletion> deletedSince = new ArrayList<>();
    List<PlacedSegment> put = new ArrayList<>();
    copied.forEach(
        (id, rows) -> {
          BitSet live = new BitSet(0);
          latest
              .segment(id)
              .ifPresent(
                  segment -> {
                    live.or(rows);
                    live.andNot(segment.deleted());
                    PlacedSegment rest = segment.without(live);
                    if (rest.liveRows() == 0) {
                      leaving.add(new Deletion(id, live));
                    } else {
                      put.add(outsideStretch(rest));
                    }
                  });
          rows.andNot(live);
          if (!rows.isEmpty()) {
            deletedSince.add(new Deletion(id, rows));
          }
        });
    Map<Long, BitSet> gone =
        relocation.forward(deletedSince).stream()
            .collect(Collectors.toMap(Deletion::segmentId, Deletion::rows));
    copies.stream()
        .map(copy -> copy.without(gone.getOrDefault(copy.id(), new BitSet(0))))
        .filter(copy -> copy.liveRows() > 0)
        .forEach(put::add);
    return new ManifestEdit(leaving, put);
  }

  private PlacedSegment outsideStretch(PlacedSegment segment) {
    List<PlacedSegment.Extent> kept = new ArrayList<>();
    for (PlacedSegment.Extent extent : segment.extents()) {
      Span span = new Span(segment, extent);
      if (extent.position() < stretch.from()) {
        kept.add(span.clip(0, stretch.from()).extent());
      }
      if (extent.end() > stretch.to()) {
        kept.add(span.clip(stretch.to(), Long.MAX_VALUE).extent());
      }
    }
    return new PlacedSegment(segment.info(), kept, segment.deleted());
  }
}
