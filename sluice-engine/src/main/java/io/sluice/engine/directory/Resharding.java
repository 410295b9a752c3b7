package io.sluice.engine.directory;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.ShardMap;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Delta;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.TableManifest;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// Places a database's segments on another number of nodes, and leaves its manifest alone.
///
/// A segment only changes its node where it can, so rows keep their order. New nodes get copies of
/// replicated tables. A hashed table is written again if one of its segments lies in two shards.
/// Meanwhile this is the directory of a database that logs nothing and deletes nothing.
public final class Resharding implements Directory {
  public interface Splitter {
    /// Writes each of the tables again under its definition here, and returns the outcome.
    ///
    /// @param staged has them as ROUNDROBIN tables
    Version split(Directory staged, List<TableDefinition> tables);
  }

  private final Layout layout;
  private final SegmentFolder folder;
  private final Contents before;
  private final ShardMap shards;
  private final int replicaCount;
  private final Map<Long, TableDefinition> tables = new HashMap<>();
  private final Map<Long, TableDefinition> toSplit = new TreeMap<>();

  /// For each table, how many rows each node has been given.
  private final Map<Long, long[]> loads = new HashMap<>();

  private long lastSegmentId;
  private Version staged = Version.EMPTY;

  /// @param isForCluster whether a replicated table is to have one set of segments
  Resharding(Layout layout, Disk disk, Contents before, int nodeCount, boolean isForCluster) {
    replicaCount = isForCluster ? 1 : nodeCount;
    this.layout = layout;
    this.before = before;
    folder = new SegmentFolder(disk, layout.segments(), _ -> {});
    shards = ShardMap.onePerNode(nodeCount);
    lastSegmentId = before.header().lastSegmentId();
  }

  Contents run(Splitter splitter) {
    for (TableManifest manifest : before.version().manifests()) {
      TableDefinition table = manifest.definition();
      tables.put(table.id(), table);
      if (table.distribution() instanceof Distribution.Hash
          && manifest.segments().stream()
              .anyMatch(
                  each -> shards.shardOf(each.firstHash()) != shards.shardOf(each.lastHash()))) {
        toSplit.put(table.id(), table);
      }
    }
    before
        .version()
        .deltas()
        .forEachOrdered(
            delta ->
                staged =
                    staged.apply(
                        new Delta(
                            delta.lastId(),
                            delta.edits().stream().map(this::stage).toList(),
                            delta.rows().stream().map(this::place).toList())));
    if (lastSegmentId != before.header().lastSegmentId()) {
      folder.sync();
    }
    Version after =
        toSplit.isEmpty() ? staged : splitter.split(this, List.copyOf(toSplit.values()));
    return new Contents(
            Entry.Header.fresh(nodeCount(), lastSegmentId),
            after,
            before.positions(),
            before.commitCount() + 1)
        .past(after.segments().stream().map(SegmentInfo::id).toList());
  }

  @Override
  public Path path() {
    return layout.root();
  }

  @Override
  public int nodeCount() {
    return shards.nodeCount();
  }

  @Override
  public Version version() {
    return staged;
  }

  @Override
  public SegmentFolder folder() {
    return folder;
  }

  @Override
  public Journal journal() {
    return (_, _) -> {};
  }

  @Override
  public SequenceLog sequences() {
    return SequenceLog.NONE;
  }

  @Override
  public Optional<Path> tempDirectory() {
    return Optional.of(layout.temp());
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public void attach(Cluster cluster, CatalogStore catalog) {
    cluster.register(staged.segments(), lastSegmentId);
  }

  @Override
  public void catchUp() {}

  @Override
  public void close() {}

  private CatalogEdit stage(CatalogEdit edit) {
    return edit instanceof CatalogEdit.Create(TableDefinition table)
            && toSplit.containsKey(table.id())
        ? new CatalogEdit.Create(table.withDistribution(new Distribution.RoundRobin()))
        : edit;
  }

  private Delta.Rows place(Delta.Rows rows) {
    TableDefinition table = requireNonNull(tables.get(rows.tableId()));
    List<PlacedSegment> placed = new ArrayList<>();
    for (PlacedSegment segment : rows.edit().put()) {
      SegmentInfo info = segment.info();
      switch (table.distribution()) {
        case Distribution.Replication() -> placed.addAll(replicas(segment));
        case Distribution.Hash _ when !toSplit.containsKey(table.id()) ->
            placed.add(inShard(segment));
        default -> placed.add(moved(segment, takeEmptiestNode(table, info.rowCount()), info.id()));
      }
    }
    return new Delta.Rows(table.id(), new ManifestEdit(List.of(), placed));
  }

  private int takeEmptiestNode(TableDefinition table, int rowCount) {
    long[] load = loads.computeIfAbsent(table.id(), _ -> new long[nodeCount()]);
    int node =
        IntStream.range(0, load.length)
            .boxed()
            .min(Comparator.comparingLong(each -> load[each]))
            .orElseThrow();
    load[node] += rowCount;
    return node;
  }

  private List<PlacedSegment> replicas(PlacedSegment segment) {
    SegmentInfo info = segment.info();
    List<PlacedSegment> replicas = new ArrayList<>();
    if (info.shard() < replicaCount) {
      replicas.add(segment);
    }
    for (int node = before.header().nodeCount(); info.shard() == 0 && node < replicaCount; node++) {
      long id = ++lastSegmentId;
      if (Contents.hasFile(info)) {
        folder.disk().copy(folder.pathOf(info.id()), folder.pathOf(id));
      }
      replicas.add(moved(segment, node, id));
    }
    return replicas;
  }

  /// Its range grows to that of the new shard, so that it can be merged with the others there.
  private PlacedSegment inShard(PlacedSegment segment) {
    int shard = shards.shardOf(segment.info().firstHash());
    return moved(
        segment,
        shards.nodeOfShard().get(shard),
        segment.id(),
        shards.firstHash(shard),
        shards.lastHash(shard));
  }

  private static PlacedSegment moved(PlacedSegment segment, int node, long id) {
    return moved(segment, node, id, 0, -1);
  }

  private static PlacedSegment moved(
      PlacedSegment segment, int node, long id, long firstHash, long lastHash) {
    SegmentInfo info = segment.info();
    return new PlacedSegment(
        new SegmentInfo(
            node, id, firstHash, lastHash, info.rowCount(), info.bytes(), info.runs(), info.home()),
        segment.extents(),
        segment.deleted());
  }
}
