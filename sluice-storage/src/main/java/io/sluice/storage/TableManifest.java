package io.sluice.storage;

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
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One version of a table: its segments, the order of their rows, and which are deleted. Immutable.
///
/// A row's id is its node's number, followed by its place among that node's rows with deleted ones
/// counted. The replicas of a table are written in one order and leave the number out, so a row has
/// the same id on every node.
public final class TableManifest {
  /// A list that versions share, so that a small append costs little.
  private static final class Link {
    final @Nullable Link previous;
    final Commit commit;
    final long storedRows;
    final long liveRows;

    Link(@Nullable Link previous, Commit commit, long storedRows, long liveRows) {
      this.storedRows = storedRows;
      this.liveRows = liveRows;
      this.previous = previous;
      this.commit = commit;
    }
  }

  private static final int ALL_NODES = -1;
  private static final int PLACE_BITS = 48;

  private static final int MIN_DELETED_ROWS_TO_COMPACT = 4096;
  private static final int MIN_COMMITS_TO_COMPACT = 128;

  /// What merging may copy for each commit that it saves.
  private static final int ROWS_PER_SAVED_COMMIT = 512;

  private final TableDefinition definition;
  private final @Nullable Link last;
  private final long rowCount;
  private final Map<Integer, List<Morsel>> morselsByNode = new ConcurrentHashMap<>();
  private final Map<Integer, Long> scannedRowsByNode = new ConcurrentHashMap<>();
  private volatile @Nullable Map<Integer, List<Integer>> placesByNode;

  private TableManifest(TableDefinition definition, @Nullable Link last, long rowCount) {
    this.definition = definition;
    this.last = last;
    this.rowCount = rowCount;
  }

  public static TableManifest empty(TableDefinition definition) {
    return new TableManifest(definition, null, 0);
  }

  public TableDefinition definition() {
    return definition;
  }

  /// The same rows under a definition with the same types and distribution.
  public TableManifest withDefinition(TableDefinition other) {
    return new TableManifest(other, last, rowCount);
  }

  /// Replicas count once.
  public long rowCount() {
    return rowCount;
  }

  /// The rows that a scan on one node passes over, deleted ones among them.
  public long scannedRows(int node) {
    return scannedRowsByNode.computeIfAbsent(
        node, _ -> morsels(node).stream().mapToLong(Morsel::rowCount).sum());
  }

  /// The segments that have rows left, on all nodes, replicas included.
  public List<SegmentInfo> segments() {
    return commits().stream()
        .flatMap(commit -> commit.segments().stream().filter(each -> commit.liveRows(each) > 0))
        .toList();
  }

  /// Raises 40001 if a row to delete is gone already.
  public TableManifest apply(TableChange change) {
    return delete(change.deleted()).append(change.added());
  }

  /// The next version, with all that one statement wrote on all nodes after the earlier rows.
  public TableManifest append(List<SegmentInfo> segments) {
    return segments.isEmpty() ? this : append(Commit.of(segments));
  }

  /// Where the rows with these ids are stored, in every replica.
  public List<Deletion> locate(RowIds ids) {
    Map<Long, BitSet> rows = new HashMap<>();
    Map<Integer, Long> nextIds = new HashMap<>();
    for (Commit commit : commits()) {
      for (Commit.PlacedRun placed : commit.runs()) {
        SegmentInfo segment = placed.segment();
        SegmentInfo.Run run = placed.run();
        BitSet found = rows.computeIfAbsent(segment.id(), _ -> new BitSet(0));
        ids.copyTo(takeIds(placed, nextIds), run.rowCount(), found, run.firstRow());
      }
    }
    return rows.entrySet().stream()
        .filter(each -> !each.getValue().isEmpty())
        .map(each -> new Deletion(each.getKey(), each.getValue()))
        .toList();
  }

  /// The most of the table's last commits that are worth writing again as one: they have more
  /// deleted rows than live ones, or are many and small.
  public Optional<TableManifest> wastefulEnd() {
    long live = 0;
    long deleted = 0;
    int count = 0;
    int wasteful = 0;
    for (Link link = last; link != null; link = link.previous) {
      live += link.liveRows;
      deleted += link.storedRows - link.liveRows;
      count++;
      if (deleted >= Math.max(live, MIN_DELETED_ROWS_TO_COMPACT)
          || count >= MIN_COMMITS_TO_COMPACT && live <= (long) count * ROWS_PER_SAVED_COMMIT) {
        wasteful = count;
      }
    }
    if (wasteful == 0) {
      return Optional.empty();
    }
    TableManifest end = empty(definition);
    for (Commit commit : commits().subList(count - wasteful, count)) {
      end = end.append(commit);
    }
    return Optional.of(end);
  }

  /// Where all its rows are stored, in every replica.
  public List<Deletion> allRows() {
    return commits().stream()
        .flatMap(
            commit ->
                commit.segments().stream()
                    .filter(each -> commit.liveRows(each) > 0)
                    .map(commit::allRows))
        .toList();
  }

  /// Every row once, in the table's order. A replicated table's come from its first node.
  public List<Morsel> morsels() {
    if (last != null && isReplicated()) {
      return morsels(
          last.commit.segments().stream().mapToInt(SegmentInfo::node).min().orElseThrow());
    }
    return morsels(ALL_NODES);
  }

  /// The rows that one node holds, in the table's order.
  public List<Morsel> morsels(int node) {
    return morselsByNode.computeIfAbsent(node, this::cutMorsels);
  }

  /// Where one node's morsels stand in [#morsels()].
  public List<Integer> places(int node) {
    Map<Integer, List<Integer>> places = placesByNode;
    if (places == null) {
      List<Morsel> all = morsels();
      places =
          IntStream.range(0, all.size())
              .boxed()
              .collect(Collectors.groupingBy(place -> all.get(place).node()));
      placesByNode = places;
    }
    return places.getOrDefault(node, List.of());
  }

  private TableManifest append(Commit commit) {
    int countedNode = commit.segments().getFirst().node();
    long stored = 0;
    long live = 0;
    for (SegmentInfo segment : commit.segments()) {
      int rows = !isReplicated() || segment.node() == countedNode ? commit.liveRows(segment) : 0;
      live += rows;
      // A segment without live rows has been freed.
      stored += rows > 0 ? segment.rowCount() : 0;
    }
    return live == 0
        ? this
        : new TableManifest(definition, new Link(last, commit, stored, live), rowCount + live);
  }

  private TableManifest delete(List<Deletion> deletions) {
    if (deletions.isEmpty()) {
      return this;
    }
    Map<Long, BitSet> pending = new HashMap<>();
    deletions.forEach(deletion -> pending.put(deletion.segmentId(), deletion.rows()));
    TableManifest next = empty(definition);
    for (Commit commit : commits()) {
      next = next.append(commit.without(pending));
    }
    if (!pending.isEmpty()) {
      throw new SluiceException(
          SqlState.SERIALIZATION_FAILURE,
          "could not serialize access due to a concurrent change of a row of \"%s\""
              .formatted(definition.name()));
    }
    return next;
  }

  private List<Morsel> cutMorsels(int node) {
    MorselCutter cutter = new MorselCutter();
    Map<Integer, Long> nextIds = new HashMap<>();
    for (Commit commit : commits()) {
      for (Commit.PlacedRun placed : commit.runs()) {
        SegmentInfo segment = placed.segment();
        if (node == ALL_NODES || segment.node() == node) {
          cutter.add(
              segment, placed.run(), takeIds(placed, nextIds), commit.deleted().get(segment.id()));
        }
      }
    }
    return cutter.finish();
  }

  /// The id of a run's first row, given how many rows each node has had before it.
  private long takeIds(Commit.PlacedRun placed, Map<Integer, Long> rowsBefore) {
    int node = placed.segment().node();
    long count = placed.run().rowCount();
    long place = rowsBefore.merge(node, count, Long::sum) - count;
    return isReplicated() ? place : (long) node << PLACE_BITS | place;
  }

  private boolean isReplicated() {
    return definition.distribution() instanceof Distribution.Replication;
  }

  private List<Commit> commits() {
    List<Commit> newestFirst = new ArrayList<>();
    for (Link link = last; link != null; link = link.previous) {
      newestFirst.add(link.commit);
    }
    return newestFirst.reversed();
  }
}
