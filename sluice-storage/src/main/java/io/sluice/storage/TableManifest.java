package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/// One version of a table: its segments, the order of their rows, and which are deleted. Immutable.
/// Versions share what is the same, so a change costs by its own size and not by the table's.
///
/// A row's id is its shard's number, followed by its position. The replicas of a table leave the
/// number out, so a row has the same id in every shard.
public final class TableManifest implements TableRows {
  /// What one shard holds.
  ///
  /// @param scannedRows those that a scan passes over, deleted ones among them
  public record Share(int segmentCount, long scannedRows, long liveRows, long bytes) {
    public static final Share NONE = new Share(0, 0, 0, 0);

    public Share plus(Share other) {
      return new Share(
          segmentCount + other.segmentCount,
          scannedRows + other.scannedRows,
          liveRows + other.liveRows,
          bytes + other.bytes);
    }

    private Share plus(PlacedSegment segment, int sign) {
      long scanned = 0;
      for (PlacedSegment.Extent extent : segment.extents()) {
        scanned += extent.rowCount();
      }
      return new Share(
          segmentCount + sign,
          scannedRows + sign * scanned,
          liveRows + (long) sign * segment.liveRows(),
          bytes + sign * segment.info().bytes());
    }
  }

  /// @param arrival counts the segments that came before it
  private record Entry(PlacedSegment segment, long arrival) {}

  private static final int ALL_SHARDS = -1;
  private static final int POSITION_BITS = 48;

  private final TableDefinition definition;
  private final TreePMap<Long, Entry> byId;
  private final TreePMap<Long, Long> idsByArrival;

  /// Under the key of each extent.
  private final TreePMap<Long, Long> idsByPlace;

  private final TreePMap<Integer, Share> shares;
  private final long arrivalCount;
  private final long end;
  private final Map<Integer, List<Morsel>> morselsByShard = new ConcurrentHashMap<>();
  private volatile @Nullable Map<Integer, List<Integer>> placesByShard;

  private TableManifest(TableDefinition definition, Editor editor) {
    this.definition = definition;
    byId = editor.byId;
    idsByArrival = editor.idsByArrival;
    idsByPlace = editor.idsByPlace;
    shares = editor.shares;
    arrivalCount = editor.arrivalCount;
    end = editor.end;
  }

  public static TableManifest empty(TableDefinition definition) {
    return new TableManifest(definition, new Editor());
  }

  @Override
  public TableDefinition definition() {
    return definition;
  }

  /// The same rows under a definition with the same types and distribution.
  public TableManifest withDefinition(TableDefinition other) {
    return new TableManifest(other, new Editor(this));
  }

  @Override
  public long rowCount() {
    long rows = 0;
    for (Share share : shares.values()) {
      rows = isReplicated() ? share.liveRows() : rows + share.liveRows();
    }
    return rows;
  }

  public Share share(int shard) {
    return shares.getOrDefault(shard, Share.NONE);
  }

  /// The position that the next row will have.
  public long end() {
    return end;
  }

  /// In all shards, replicas included. Each has rows left.
  public List<PlacedSegment> placedSegments() {
    return byId.values().stream().map(Entry::segment).toList();
  }

  public List<SegmentInfo> segments() {
    return byId.values().stream().map(entry -> entry.segment().info()).toList();
  }

  public Optional<PlacedSegment> segment(long id) {
    return Optional.ofNullable(byId.get(id)).map(Entry::segment);
  }

  /// Those of its segments that an earlier version did not have yet.
  public List<PlacedSegment> segmentsSince(TableManifest earlier) {
    return idsByArrival.tailMap(earlier.arrivalCount, true).values().stream()
        .map(this::placed)
        .toList();
  }

  /// Raises 40001 if a row to delete is gone already.
  public TableManifest with(ManifestEdit edit) {
    Editor editor = new Editor(this);
    for (Deletion deletion : edit.deleted()) {
      if (!editor.delete(deletion)) {
        throw new SluiceException(
                SqlState.SERIALIZATION_FAILURE,
                "could not serialize access due to a concurrent change of a row of \"%s\""
                    .formatted(definition.name()))
            .hint("The transaction might succeed if it is run again.");
      }
    }
    edit.put().forEach(editor::put);
    return new TableManifest(definition, editor);
  }

  /// Places all that one statement wrote in all shards after the earlier rows.
  public List<PlacedSegment> placeAtEnd(List<SegmentInfo> segments) {
    return RunOrder.place(segments, end, isReplicated());
  }

  /// Places after its own rows those that another version has gained since `base`.
  public List<PlacedSegment> placeAtEnd(TableManifest other, TableManifest base) {
    return other.segmentsSince(base).stream().map(each -> each.movedBy(end - base.end)).toList();
  }

  public TableManifest append(List<SegmentInfo> segments) {
    return with(new ManifestEdit(List.of(), placeAtEnd(segments)));
  }

  /// A table of just those rows, to be read.
  public TableManifest excerpt(Stretch stretch) {
    Map<Long, List<PlacedSegment.Extent>> extents = new HashMap<>();
    for (Span span : spans(stretch.from(), stretch.to())) {
      extents
          .computeIfAbsent(span.segment().id(), _ -> new ArrayList<>())
          .add(span.clip(stretch.from(), stretch.to()).extent());
    }
    Editor editor = new Editor();
    extents.forEach(
        (id, kept) -> editor.put(new PlacedSegment(placed(id).info(), kept, placed(id).deleted())));
    return new TableManifest(definition, editor);
  }

  /// Where the rows with these ids are stored, in every replica.
  public List<Deletion> locate(RowIds ids) {
    Map<Long, BitSet> rows = new HashMap<>();
    ids.forEachRange(
        (first, last) -> {
          for (int shard :
              isReplicated() ? shares.keySet() : Set.of((int) (first >>> POSITION_BITS))) {
            long from = positionOf(first);
            long to = positionOf(last) + 1;
            for (Span whole : spans(shard, from, to)) {
              Span span = whole.clip(from, to);
              BitSet found = rows.computeIfAbsent(span.segment().id(), _ -> new BitSet(0));
              ids.copyTo(firstId(span), span.extent().rowCount(), found, span.extent().firstRow());
            }
          }
        });
    return rows.entrySet().stream()
        .filter(each -> !each.getValue().isEmpty())
        .map(each -> new Deletion(each.getKey(), each.getValue()))
        .toList();
  }

  @Override
  public long scannedRows(int shard) {
    return share(shard).scannedRows();
  }

  /// A replicated table's come from its first shard.
  @Override
  public List<Morsel> morsels() {
    return morsels(isReplicated() && !shares.isEmpty() ? shares.firstKey() : ALL_SHARDS);
  }

  @Override
  public List<Morsel> morsels(int shard) {
    return morselsByShard.computeIfAbsent(
        shard,
        _ ->
            MorselCutter.cut(
                shard == ALL_SHARDS ? spans(0, end) : spans(shard, 0, end), end, this::firstId));
  }

  @Override
  public List<Integer> places(int shard) {
    Map<Integer, List<Integer>> places = placesByShard;
    if (places == null) {
      List<Morsel> all = morsels();
      places =
          IntStream.range(0, all.size())
              .boxed()
              .collect(Collectors.groupingBy(place -> all.get(place).shard()));
      placesByShard = places;
    }
    return places.getOrDefault(shard, List.of());
  }

  boolean isReplicated() {
    return definition.distribution() instanceof Distribution.Replication;
  }

  /// Those that overlap a range of positions, in all shards and in order.
  List<Span> spans(long from, long to) {
    List<Span> spans = new ArrayList<>();
    shares.keySet().forEach(shard -> spans.addAll(spans(shard, from, to)));
    spans.sort(Span.BY_POSITION);
    return spans;
  }

  private List<Span> spans(int shard, long from, long to) {
    Long before = idsByPlace.floorKey(key(shard, from));
    long firstKey = before == null ? 0 : before;
    List<Span> spans = new ArrayList<>();
    for (Map.Entry<Long, Long> place :
        idsByPlace.subMap(Math.max(firstKey, key(shard, 0)), key(shard, to)).entrySet()) {
      PlacedSegment segment = placed(place.getValue());
      PlacedSegment.Extent extent = segment.extentAt(positionOf(place.getKey()));
      if (extent.end() > from) {
        spans.add(new Span(segment, extent));
      }
    }
    return spans;
  }

  private PlacedSegment placed(long id) {
    return requireNonNull(byId.get(id)).segment();
  }

  long firstId(Span span) {
    return key(isReplicated() ? 0 : span.shard(), span.extent().position());
  }

  private static long key(int shard, long position) {
    return (long) shard << POSITION_BITS | position;
  }

  private static long positionOf(long key) {
    return key & ((1L << POSITION_BITS) - 1);
  }

  /// The next version's fields in the making.
  private static final class Editor {
    TreePMap<Long, Entry> byId = TreePMap.empty();
    TreePMap<Long, Long> idsByArrival = TreePMap.empty();
    TreePMap<Long, Long> idsByPlace = TreePMap.empty();
    TreePMap<Integer, Share> shares = TreePMap.empty();
    long arrivalCount;
    long end;

    Editor() {}

    Editor(TableManifest from) {
      byId = from.byId;
      idsByArrival = from.idsByArrival;
      idsByPlace = from.idsByPlace;
      shares = from.shares;
      arrivalCount = from.arrivalCount;
      end = from.end;
    }

    /// False if one of the rows is gone already.
    boolean delete(Deletion deletion) {
      Entry entry = byId.get(deletion.segmentId());
      if (entry == null || entry.segment().deleted().intersects(deletion.rows())) {
        return false;
      }
      PlacedSegment rest = entry.segment().without(deletion.rows());
      if (rest.liveRows() == 0) {
        remove(entry);
      } else {
        byId = byId.plus(rest.id(), new Entry(rest, entry.arrival()));
        count(entry.segment(), -1);
        count(rest, 1);
      }
      return true;
    }

    void put(PlacedSegment segment) {
      Long id = segment.id();
      Entry old = byId.get(id);
      if (old != null) {
        remove(old);
      }
      long arrival = old == null ? arrivalCount++ : old.arrival();
      byId = byId.plus(id, new Entry(segment, arrival));
      idsByArrival = idsByArrival.plus(arrival, id);
      for (PlacedSegment.Extent extent : segment.extents()) {
        idsByPlace = idsByPlace.plus(key(segment.info().shard(), extent.position()), id);
        end = Math.max(end, extent.end());
      }
      count(segment, 1);
    }

    private void remove(Entry entry) {
      PlacedSegment segment = entry.segment();
      byId = byId.minus(segment.id());
      idsByArrival = idsByArrival.minus(entry.arrival());
      for (PlacedSegment.Extent extent : segment.extents()) {
        idsByPlace = idsByPlace.minus(key(segment.info().shard(), extent.position()));
      }
      count(segment, -1);
    }

    private void count(PlacedSegment segment, int sign) {
      int shard = segment.info().shard();
      Share share = shares.getOrDefault(shard, Share.NONE).plus(segment, sign);
      shares = share.segmentCount() == 0 ? shares.minus(shard) : shares.plus(shard, share);
    }
  }
}
