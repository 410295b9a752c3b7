package io.sluice.storage;

import io.sluice.exchange.BatchIndex;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// One version of a table: its segments, and the order of their rows. Immutable.
public final class TableManifest {
  /// The runs of one commit are ordered by batch, then shard. One task writes all of a batch in a
  /// shard, so the segment's id and the row settle the rest.
  private static final Comparator<PlacedRun> ORDER =
      Comparator.<PlacedRun, BatchIndex>comparing(placed -> placed.run().batch())
          .thenComparing(placed -> placed.segment().firstHash(), Long::compareUnsigned)
          .thenComparingLong(placed -> placed.segment().id())
          .thenComparingInt(placed -> placed.run().firstRow());

  private record PlacedRun(SegmentInfo segment, SegmentInfo.Run run) {}

  /// A link in a list that versions share, so that a small commit costs little.
  private static final class Commit {
    final @Nullable Commit previous;
    final List<SegmentInfo> segments;
    final List<PlacedRun> runs;

    Commit(@Nullable Commit previous, List<SegmentInfo> segments) {
      this.previous = previous;
      this.segments = List.copyOf(segments);
      runs =
          segments.stream()
              .flatMap(segment -> segment.runs().stream().map(run -> new PlacedRun(segment, run)))
              .sorted(ORDER)
              .toList();
    }
  }

  private static final int ALL_NODES = -1;

  private final TableDefinition definition;
  private final @Nullable Commit last;
  private final long rowCount;
  private final Map<Integer, List<Morsel>> morselsByNode = new ConcurrentHashMap<>();

  private TableManifest(TableDefinition definition, @Nullable Commit last, long rowCount) {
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

  /// Replicas count once.
  public long rowCount() {
    return rowCount;
  }

  /// The segments on all nodes, replicas included.
  public List<SegmentInfo> segments() {
    return commits().stream().flatMap(commit -> commit.segments.stream()).toList();
  }

  /// The next version, with all that one statement wrote on all nodes after the earlier rows.
  public TableManifest append(List<SegmentInfo> segments) {
    if (segments.isEmpty()) {
      return this;
    }
    int countedNode = segments.getFirst().node();
    long added =
        segments.stream()
            .filter(segment -> !isReplicated() || segment.node() == countedNode)
            .mapToLong(SegmentInfo::rowCount)
            .sum();
    return new TableManifest(definition, new Commit(last, segments), rowCount + added);
  }

  /// Every row once, in the table's order. A replicated table's come from its first node.
  public List<Morsel> morsels() {
    if (last != null && isReplicated()) {
      return morsels(last.segments.stream().mapToInt(SegmentInfo::node).min().orElseThrow());
    }
    return morsels(ALL_NODES);
  }

  /// The rows that one node holds, in the table's order.
  public List<Morsel> morsels(int node) {
    return morselsByNode.computeIfAbsent(node, this::cutMorsels);
  }

  private List<Morsel> cutMorsels(int node) {
    MorselCutter cutter = new MorselCutter();
    for (Commit commit : commits()) {
      for (PlacedRun placed : commit.runs) {
        if (node == ALL_NODES || placed.segment().node() == node) {
          cutter.add(placed.segment(), placed.run());
        }
      }
    }
    return cutter.finish();
  }

  private boolean isReplicated() {
    return definition.distribution() instanceof Distribution.Replication;
  }

  private List<Commit> commits() {
    List<Commit> newestFirst = new ArrayList<>();
    for (Commit commit = last; commit != null; commit = commit.previous) {
      newestFirst.add(commit);
    }
    return newestFirst.reversed();
  }
}
