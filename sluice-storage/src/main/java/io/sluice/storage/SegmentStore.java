package io.sluice.storage;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.ShardMap;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.memory.NativePool;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// The segments of one data node, in native memory that is charged to an account. Thread-safe.
public final class SegmentStore implements AutoCloseable {
  private static final int SEQUENCE_BITS = 48;

  private final int node;
  private final MemoryAccount memory;
  private final NativePool pool;
  private final Map<Long, Segment> segments = new HashMap<>();
  private long nextSequence;

  public SegmentStore(int node, MemoryAccount memory) {
    this.node = node;
    this.memory = memory;
    pool = new NativePool(memory);
  }

  public TableWriter newWriter(TableDefinition table, ShardMap shards, QueryContext query) {
    return new TableWriter(this, table, shards, query);
  }

  /// The rows that pass the filters, as chunks of the columns at `ordinals`. The source holds its
  /// segments until it is closed, even if they are dropped.
  public MorselSource scan(
      TableDefinition table,
      List<Morsel> morsels,
      List<Integer> ordinals,
      List<ColumnFilter> filters,
      QueryContext query) {
    List<Long> ids =
        morsels.stream()
            .flatMap(morsel -> morsel.slices().stream())
            .map(Morsel.Slice::segmentId)
            .toList();
    Map<Long, Segment> held = hold(ids);
    return new MorselSource() {
      @Override
      public int open(TaskContext task) {
        return morsels.size();
      }

      @Override
      public Reader newReader(TaskContext task) {
        return new ScanReader(table, morsels, held, ordinals, filters, task, query.newLease());
      }

      @Override
      public void close() {
        release(held.values());
        held.clear();
      }
    };
  }

  /// Reads the column of each segment the first time that it is asked for.
  public ColumnSummary summarize(TableDefinition table, List<Long> segmentIds, int ordinal) {
    Map<Long, Segment> held = hold(segmentIds);
    try (Lease lease = memory.newLease();
        Scratch scratch = new Scratch(memory)) {
      ColumnSummarizer summarizer =
          new ColumnSummarizer(table.columns().get(ordinal).type(), lease, scratch);
      ColumnSummary total = ColumnSummary.EMPTY;
      for (Segment segment : held.values()) {
        total = total.merge(segment.summary(ordinal, summarizer));
      }
      return total;
    } finally {
      release(held.values());
    }
  }

  /// Recycles the segments' memory. Ids that this store does not have are ignored.
  public void drop(List<Long> segmentIds) {
    List<Segment> dropped;
    synchronized (this) {
      dropped = segmentIds.stream().map(segments::remove).filter(Objects::nonNull).toList();
    }
    release(dropped);
  }

  /// Frees all memory, also that of unfinished writers and open scans.
  @Override
  public synchronized void close() {
    segments.clear();
    pool.close();
  }

  int node() {
    return node;
  }

  NativePool pool() {
    return pool;
  }

  /// Returns the segment's id.
  synchronized long add(Segment segment) {
    long id = (long) node << SEQUENCE_BITS | nextSequence++;
    segments.put(id, segment);
    return id;
  }

  private synchronized Map<Long, Segment> hold(List<Long> ids) {
    Map<Long, Segment> held = new HashMap<>();
    for (Long id : ids) {
      Segment segment = segments.get(id);
      if (segment == null) {
        throw new SluiceException(
            SqlState.INTERNAL_ERROR, "node %d has no segment %d".formatted(node, id));
      }
      held.put(id, segment);
    }
    held.values().forEach(Segment::hold);
    return held;
  }

  private void release(Collection<Segment> released) {
    released.forEach(Segment::release);
    pool.shrink();
  }
}
