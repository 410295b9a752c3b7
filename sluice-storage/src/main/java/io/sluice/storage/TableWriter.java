package io.sluice.storage;

import io.sluice.data.vector.ShardMap;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/// Writes one statement's rows of one table on one node. Each stage fills segments of its own and
/// never waits; the manifest orders their runs at commit.
public final class TableWriter implements Sink {
  private final SegmentStore store;
  private final TableDefinition table;
  private final ShardMap shards;
  private final int node;
  private final AtomicInteger turn =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(1 << 20));
  private final QueryContext query;
  private final Path tempDirectory;
  private final Queue<WriterStage> stages = new ConcurrentLinkedQueue<>();

  TableWriter(
      SegmentStore store,
      TableDefinition table,
      ShardMap shards,
      int node,
      QueryContext query,
      Path tempDirectory) {
    this.node = node;
    this.tempDirectory = tempDirectory;
    this.store = store;
    this.table = table;
    this.shards = shards;
    this.query = query;
  }

  @Override
  public Stage newStage(TaskContext task) {
    WriterTask writer =
        new WriterTask(
            store,
            table,
            new SegmentKeeper(store, table, shards.isElastic(), tempDirectory, task.scratch()),
            query.newLease(),
            task.scratch(),
            shards.nodeCount() * query.threads());
    WriterStage stage = new WriterStage(writer, shards, node, this::shardOfWhole);
    stages.add(stage);
    return stage;
  }

  /// What was written, once every stage has finished.
  public List<SegmentInfo> segments() {
    return builders().stream()
        .flatMap(builder -> builder.sealed().stream())
        .sorted(Comparator.comparingLong(SegmentInfo::id))
        .toList();
  }

  /// Frees what is unfinished, once the writer's tasks have ended.
  public void abandon() {
    stages.forEach(WriterStage::abandon);
  }

  /// Frees all that was written, once the writer's tasks have ended, finished or not.
  public void discard() {
    abandon();
    store.drop(segments().stream().map(SegmentInfo::id).toList());
    stages.clear();
  }

  /// For a segment of a table that is not hashed. Small ones stay together, where they can be
  /// merged.
  private int shardOfWhole(SegmentInfo.Home home) {
    if (table.distribution() instanceof Distribution.Replication) {
      return shards.replicaOf(node);
    }
    List<Integer> own = shards.shardsOf(node);
    return own.get(home instanceof SegmentInfo.Image ? 0 : turn.getAndIncrement() % own.size());
  }

  private List<SegmentBuilder> builders() {
    return stages.stream().flatMap(stage -> stage.builders().stream()).toList();
  }
}
